"""Writing source data. Nothing here analyses, and loading twice changes nothing."""
