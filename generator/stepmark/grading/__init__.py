"""From what a class hands in to its marks."""
