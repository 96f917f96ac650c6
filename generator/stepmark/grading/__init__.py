"""From what a class hands in to its marks.

`intake` reads files into submissions, `record` keeps them, and `marks` works out the results under
the teacher's `rules`. `review` asks the teacher about what could not be marked.
`statistics` and `copying` look at the class as a whole, and change no mark.
"""
