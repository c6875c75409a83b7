"""From raw text to numbered words and the spans that they lie in."""
