"""Scores as plain data that add up exactly, and the statistics derived from them."""
