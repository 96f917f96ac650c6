"""Layouts, phrases, and each exercise's prose in each language."""
