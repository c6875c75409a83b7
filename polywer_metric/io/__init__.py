"""Users' files in and out. This layer knows nothing of scoring, and imports no other part of the package."""
