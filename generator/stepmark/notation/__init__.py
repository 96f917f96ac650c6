"""Text, tree and exact value: reading, evaluating and printing mathematics."""
