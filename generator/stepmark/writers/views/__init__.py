"""What each document says, in no particular format.

Text is Markdown with `$…$` maths, and a symbol is LaTeX, unless a field says that it is plain.
"""
