"""The files that `grade` writes: marks, feedback and the class report."""
