"""The marking rules, as pure functions: rounding, follow-through and diagnosis."""
