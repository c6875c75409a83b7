"""The page's three tabs: their controls, and what each control does."""
