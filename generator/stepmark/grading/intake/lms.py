"""Who uploaded a file, from the names that Moodle and Canvas give to submissions."""

import re

from stepmark.grading.intake.register import Register
from stepmark.grading.intake.upload import NOBODY, Uploader

_MOODLE = re.compile(r"(?P<name>[^_]+)_(?P<id>\d+)_assignsubmission_")
_CANVAS = re.compile(
    r"(?P<name>[^_]*)_(?P<late>(?:LATE|late)_)?"
    r"(?!20\d\d_\d\d_\d\d\D)(?P<id>\d+)_(?:\d+_.|text\.html|link\.html)"  # Not a date.
)
_CANVAS_ANONYMOUS = re.compile(r"(?P<late>LATE_)?anon_(?P<id>[A-Za-z0-9]+)_")
_HIDDEN_NAMES = ("Participant", "参与者", "参与人")


def uploader_of(path: str, register: Register, zipped: bool) -> Uploader:
    """The first name in `path` that an LMS wrote. What follows it is the student's own choice."""
    for part in path.split("/"):
        if match := _MOODLE.match(part):
            return _uploader("moodle", match, register)
        if zipped and (match := _CANVAS_ANONYMOUS.match(part)):
            return Uploader(f"canvas {match['id']}", late=bool(match["late"]))
        if match := _CANVAS.match(part):
            uploader = _uploader("canvas", match, register)
            # Outside a zip, a name of this shape may well be the teacher's own.
            if zipped or uploader.sheets:
                return uploader
    return NOBODY


def _uploader(system: str, match: re.Match[str], register: Register) -> Uploader:
    name = "" if match["name"] in _HIDDEN_NAMES else match["name"]
    sheets = register.with_alias(system, match["id"]) or register.named(name)
    late = bool(match.groupdict().get("late"))
    return Uploader(f"{system} {match['id']}", name, tuple(sheets), late)
