"""Which encoding a user's text file is in."""

import chardet

_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "gb18030", "cp1252"]
_CONTROLS = bytes([*range(1, 9), *range(14, 32)])
_CONTROLS_TO_SPACES = bytes.maketrans(_CONTROLS, b" " * len(_CONTROLS))


def encoding_of(data: bytes) -> str | None:
    """None for bytes that are not text."""
    # A few control characters pasted into one cell would make a short file pass for binary.
    data = data.translate(_CONTROLS_TO_SPACES)
    return chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=len(data) + 1)["encoding"]
