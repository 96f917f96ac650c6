"""From what a class hands in to its marks.

`intake` reads files into submissions, `record` keeps them, and `misfits` spots those of another
assignment. `marks` works out the results under the teacher's `rules`, and `review` asks the teacher
about what could not be marked. `statistics` and `copying` look at the class, and change no mark.
"""
