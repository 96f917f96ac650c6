"""Answers that match another sheet: `clues` picks them, `evidence` adds, `likeness` searches."""
