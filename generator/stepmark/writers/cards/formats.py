"""The formats of a deck, by their files' endings."""

from collections.abc import Callable

from stepmark.errors import InputError
from stepmark.writers.cards.anki import apkg
from stepmark.writers.cards.deck import Deck
from stepmark.writers.cards.quizlet import tsv
from stepmark.writers.typesetting.environment import render
from stepmark.writers.typesetting.pdf import pdf
from stepmark.writers.typesetting.wrapping import narrow_pieces

FORMATS: dict[str, Callable[[Deck], bytes]] = {
    "apkg": apkg,
    "pdf": lambda deck: pdf(render("cards.typ", deck=deck, pieces=narrow_pieces)),
    "html": lambda deck: render("cards.html", deck=deck, language=deck.language).encode(),
    "tsv": tsv,
}


def known_format(ending: str) -> str:
    name = ending.lower().removeprefix(".")
    if name not in FORMATS:
        raise InputError(
            f"a deck's format, which is its file's ending, is one of: {', '.join(FORMATS)}"
        )
    return name
