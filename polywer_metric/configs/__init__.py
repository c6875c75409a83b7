"""The two configs, and the signature that names one with its options."""
