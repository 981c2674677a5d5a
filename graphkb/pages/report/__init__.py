"""`report`: one self-contained page about a person or the cohort."""
