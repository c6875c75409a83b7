"""The bundled English model, its recipe, and its notice."""
