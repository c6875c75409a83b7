"""KenLM's binary models, read without KenLM. docs/kenlm-binaries.md explains the methods."""
