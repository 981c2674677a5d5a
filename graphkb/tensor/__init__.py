"""The tensor decomposition of CSISSA (Cano, Tucker and Ciravegna), over plain matrices."""
