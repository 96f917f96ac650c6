"""The fit of a real table, as text, JSON and a plot."""
