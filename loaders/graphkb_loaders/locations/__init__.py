"""Formats that hold fixes and check-ins."""
