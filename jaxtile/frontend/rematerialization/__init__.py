"""Cuts a jaxpr between the values that are kept and those that are computed again.

`survey.py` asks the IR which values must stay together, and `cutting.py` makes the cut.
"""
