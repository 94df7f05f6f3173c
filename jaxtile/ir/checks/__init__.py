"""The rules that IR must keep."""
