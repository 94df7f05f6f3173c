"""Payloads as regions of scalar ops, and the way back."""
