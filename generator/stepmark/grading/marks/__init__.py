"""From the record to marks: which answers count, what they earn, and what may be shown."""
