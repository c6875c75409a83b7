"""Scoring a recording speaker by speaker, under the pairing of speakers that gives the fewest errors."""
