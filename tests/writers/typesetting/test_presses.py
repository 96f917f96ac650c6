import os

import pytest
from pypdfium2 import PdfDocument

from stepmark.errors import AuthorError
from stepmark.writers.typesetting import presses

NUMBERED = [(n, f'Page {n} of 第三章 #"a\\\\b"') for n in range(30)]
EXPECTED = [(n, f"Page {n} of 第三章 a\\b") for n in range(30)]


@pytest.fixture(autouse=True)
def two_cores(monkeypatch):
    monkeypatch.setattr(os, "cpu_count", lambda: 2)


def texts(documents):
    return [(tag, PdfDocument(pdf)[0].get_textpage().get_text_range()) for tag, pdf in documents]


def test_presses_set_every_document_in_order(monkeypatch):
    monkeypatch.setattr(presses, "pdf", lambda source: pytest.fail("set in this process"))
    assert texts(presses.pdfs(NUMBERED)) == EXPECTED


def test_a_faulty_page_is_reported():
    with pytest.raises(AuthorError, match="unknown variable: nonsense"):
        list(presses.pdfs([*NUMBERED, (30, "#nonsense"), *NUMBERED]))


def test_no_document_is_lost_with_its_press(monkeypatch):
    started, start = [], presses.Popen
    monkeypatch.setattr(
        presses, "Popen", lambda *words, **how: started.append(start(*words, **how)) or started[-1]
    )
    documents = presses.pdfs(NUMBERED)
    first = next(documents)
    started[0].kill()
    assert texts([first, *documents]) == EXPECTED
    assert all(process.returncode is not None for process in started)
