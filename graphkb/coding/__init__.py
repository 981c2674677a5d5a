"""Content analysis: samples, their coders, and shares that the coded posts correct."""
