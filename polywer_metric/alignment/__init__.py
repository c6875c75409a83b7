"""The distances: through a lattice, as published, and plain."""
