"""The package's own error."""


class ModelError(ValueError):
    """A model cannot be found, read or used. The message names the place, the cause and the remedy."""
