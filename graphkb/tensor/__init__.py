"""Concepts in context: CSISSA (Cano, Tucker and Ciravegna)."""
