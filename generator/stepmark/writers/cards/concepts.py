"""The cards of a concept: what it is, its facts and formulas, and what students get wrong."""

from collections.abc import Iterator
from functools import partial
from itertools import islice

from stepmark.exercises.concepts import concepts
from stepmark.phrases import Language, phrases
from stepmark.writers.cards.deck import Card

MAX_MISCONCEPTIONS = 2


def concept_cards(topic: str, language: Language) -> Iterator[Card]:
    concept, say = concepts(language)[topic], phrases("cards", language)
    card = partial(Card, topic=topic, heading=concept.name)
    front = say["define"].format(concept.name)
    yield card("concept", topic, heading="", front=front, why=concept.definition)
    for name, fact in concept.recall.items():
        # The concept's name would often be the answer.
        yield card("fact", f"{topic}/{name}", heading="", front=fact.prompt, answer=fact.answer)
    for name, key in concept.formulas.items():
        yield card("formula", f"{topic}/{name}", front=key.name, lead=key.lead, hidden=key.hidden)
    for name in islice(concept.misconceptions, MAX_MISCONCEPTIONS):
        yield misconception_card(topic, name, language)


def misconception_card(topic: str, name: str, language: Language) -> Card:
    concept = concepts(language)[topic]
    wrong = concept.misconceptions[name]
    front = phrases("cards", language)["refute"].format(wrong.claim)
    return Card(
        "misconception", name, topic, heading=concept.name, front=front, why=wrong.correction
    )
