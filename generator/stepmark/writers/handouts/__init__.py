"""The files that `generate` writes for a class."""
