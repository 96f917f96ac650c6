"""All that was handed in and decided: `history` is the value, and `store` keeps it on disk."""
