"""The ARPA text format: reading it in every dialect, and writing it."""
