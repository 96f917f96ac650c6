"""Each student's own files and marks, in the forms that an LMS or a mail merge takes."""
