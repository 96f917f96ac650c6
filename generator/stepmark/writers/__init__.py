"""Documents and files for other systems. A writer reads the key, and knows no exercise."""
