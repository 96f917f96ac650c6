"""The study guide: what it says, its examples and its pictures."""
