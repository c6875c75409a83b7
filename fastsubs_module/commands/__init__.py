"""The `fastsubs` and `fastsubs-lm` commands."""
