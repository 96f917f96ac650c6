"""A deck as text to paste into Quizlet: a card a line, with a tab between its two sides."""

from stepmark.writers.cards.deck import Card, Deck
from stepmark.writers.typesetting.plain import plain, plain_maths


def tsv(deck: Deck) -> bytes:
    return "".join(f"{_front(card)}\t{_back(card)}\n" for card in deck.cards).encode()


def _front(card: Card) -> str:
    lead = f"{plain_maths(card.lead)} ?" if card.lead else ""
    return _field(plain(card.heading), plain(card.front), lead, plain(card.convention))


def _back(card: Card) -> str:
    lines = [(card.lead, card.hidden)] if card.hidden else card.working
    return _field(
        plain(card.answer), *(plain_maths(" ".join(line)) for line in lines), plain(card.why)
    )


def _field(*texts: str) -> str:
    """There is no quoting, so a side must hold no tab and no line break."""
    lines = (
        " ".join(line.removeprefix("• ").replace("\t", ", ").split())
        for text in texts
        for line in text.splitlines()
    )
    return " | ".join(filter(None, lines))
