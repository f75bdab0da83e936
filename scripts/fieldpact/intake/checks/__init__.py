"""Conditions and scans that the gates over rows share."""
