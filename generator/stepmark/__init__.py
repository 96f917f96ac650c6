"""Exact, personal exercise sheets, marked with follow-through."""
