"""Outside formats to typed table batches. Start at `registry`."""
