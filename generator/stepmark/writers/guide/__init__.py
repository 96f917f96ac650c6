"""The study guide: what it says, its examples, its pictures and its formats."""
