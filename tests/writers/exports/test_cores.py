import os

import pytest

from stepmark import cores
from stepmark.progress import silently
from stepmark.writers.exports import canvas, docx, editable, latex, moodle

pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="this system cannot fork")


@pytest.mark.parametrize("format", [moodle, canvas, latex, docx])
def test_an_export_does_not_depend_on_the_number_of_cores(make_key, monkeypatch, format):
    key = make_key(students=7)
    monkeypatch.setattr(cores, "_WORTH_A_WORKER", 1)
    monkeypatch.setattr(editable, "_SHEETS_IN_BATCH", 4)

    def exported(count):
        monkeypatch.setattr(cores, "_cores", lambda: count)
        content = format.write(key, silently).content
        return content if isinstance(content, bytes) else list(content)

    assert exported(1) == exported(3)
