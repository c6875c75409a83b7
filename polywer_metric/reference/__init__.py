"""Pairing a reference with its transliteration and translation."""
