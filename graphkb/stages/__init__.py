"""The only code that writes derived data: the runner, and a folder for each stage."""
