"""The cheapest way to turn each reference into its prediction, and what it counts."""
