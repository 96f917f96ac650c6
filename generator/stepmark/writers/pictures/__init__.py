"""What pictures are made from: their geometry, and matplotlib in our style."""
