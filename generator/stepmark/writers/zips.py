"""Many files as one zip."""

from collections.abc import Iterable
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

Files = Iterable[tuple[str, str | bytes]]
"""Contents by their path, with forward slashes."""


def zipped(files: Files, quickly: bool = False) -> bytes:
    """The same files always make the same zip. Scripts in it can be run."""
    with ZipFile(buffer := BytesIO(), "w") as archive:
        for name, content in files:
            data = content.encode() if isinstance(content, str) else content
            entry = ZipInfo(name)
            entry.create_system = 3  # Unix, or the permissions are ignored.
            entry.external_attr = (0o100755 if data.startswith(b"#!") else 0o100644) << 16
            archive.writestr(entry, data, ZIP_DEFLATED, compresslevel=1 if quickly else None)
    return buffer.getvalue()
