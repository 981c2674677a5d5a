"""Formats that hold posts."""
