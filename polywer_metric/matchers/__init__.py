"""What makes two different words a match: their letters, their meaning, or the user's say-so."""
