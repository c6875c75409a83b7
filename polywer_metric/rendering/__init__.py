"""Results as people read them. Nothing here scores."""
