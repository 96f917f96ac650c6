"""The answers that need the teacher's word, and the workbook in which they give it."""
