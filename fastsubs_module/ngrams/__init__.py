"""An n-gram model in memory: its words, its tables, and their estimation from text."""
