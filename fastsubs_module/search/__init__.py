"""Finding the best words for a position."""
