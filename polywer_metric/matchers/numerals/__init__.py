"""Numbers that are equal in value, however they are written or said."""
