"""How Markdown, LaTeX and templates become HTML, Typst, PDF and plain text."""
