"""Formats that hold a wiki."""
