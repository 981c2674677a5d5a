"""The queries, as package data: `catalogue/` for analysts and `pipeline/` for the stages."""
