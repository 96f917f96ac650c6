"""From the files that a teacher has to submissions. Each row ends as one, or as a problem.

`files` finds the files in folders and zips, and `sources` hands each to the reader of its kind.
"""

from stepmark.grading.intake.files import collect, collect_file

__all__ = ["collect", "collect_file"]
