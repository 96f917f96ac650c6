"""Least squares on a real table: its columns as exact numbers, their fit, and gradient descent."""
