"""What a step and an exercise are, and the catalogue of them."""
