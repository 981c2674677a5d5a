"""Formats that hold news."""
