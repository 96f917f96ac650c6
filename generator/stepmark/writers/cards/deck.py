"""Cards and decks, in no particular format. Text is Markdown, and maths LaTeX, as on a sheet."""

from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass
from typing import Literal

from stepmark.course.paper import Paper
from stepmark.exercises.concepts import TOPICS, concepts
from stepmark.phrases import Language
from stepmark.writers.views.lines import Line

CardKind = Literal["concept", "fact", "misconception", "formula", "mistake", "drill"]


@dataclass(frozen=True, slots=True)
class Card:
    kind: CardKind
    name: str
    """Where it comes from, such as `line-fit/w`. Neither wording nor numbers are part of it."""
    topic: str
    _: KW_ONLY
    heading: str
    front: str
    lead: str = ""
    """Maths that ends the front, and stops short of the answer: `w =`."""
    hidden: str = ""
    """On a cloze, the maths that completes `lead`."""
    convention: str = ""
    typed: str = ""
    """Plain: the answer as a student would type it, where it is short enough to type."""
    answer: str = ""
    working: tuple[Line, ...] = ()
    why: str = ""

    @property
    def id(self) -> str:
        return f"{self.kind}/{self.name}"


@dataclass(frozen=True)
class Deck:
    title: str
    """Plain."""
    language: Language
    cards: tuple[Card, ...]
    owner: str = ""
    """Tells a personal deck's cards from the same cards in anyone else's deck."""
    paper: Paper = "a4"

    @property
    def topics(self) -> dict[str, str]:
        """The plain name of each topic that has cards, in their order."""
        known = concepts(self.language)
        topics = dict.fromkeys(card.topic for card in self.cards)
        return {topic: known[topic].name if topic in known else topic for topic in topics}


def in_order(cards: Iterable[Card]) -> tuple[Card, ...]:
    """By topic, as they are taught. A teacher's own topics come last."""
    place = {topic: number for number, topic in enumerate(TOPICS)}
    return tuple(sorted(cards, key=lambda card: (place.get(card.topic, len(place)), card.topic)))
