"""Flashcards: what the cards are, and a thin file for each format that they are written in."""
