"""Answers that match another sheet: `clues` weighs them, and `likeness` searches the class."""
