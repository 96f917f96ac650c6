"""The sizes of paper."""

from typing import Literal, get_args

from stepmark.errors import InputError, unknown

Paper = Literal["a4", "letter"]
PAPERS: tuple[Paper, ...] = get_args(Paper)


def known_paper(paper: str) -> Paper:
    for known in PAPERS:
        if known == paper:
            return known
    raise InputError(unknown("paper", paper, PAPERS))
