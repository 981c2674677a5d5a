"""The only code that writes source data: fetch, load, unload, identity, corrections and forget."""
