"""The kinds of match, a file each, and what they share. `protocol` says what a matcher is."""
