"""The index: every n-gram filed under each of its holes, in one memory-mapped file."""
