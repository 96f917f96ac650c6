"""One function for each command: the public API, and the only layer that joins the others."""
