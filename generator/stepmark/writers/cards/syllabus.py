"""Choosing a course's cards: each concept's, and those of the steps most worth practising."""

from collections.abc import Collection, Iterator, Sequence
from itertools import islice

from stepmark.course.drawing import Drawer
from stepmark.exercises.concepts import TOPICS, concepts
from stepmark.exercises.exercise import BLANKS
from stepmark.notation.values import entries
from stepmark.phrases import Language
from stepmark.writers.cards.concepts import concept_cards
from stepmark.writers.cards.deck import Card, in_order
from stepmark.writers.cards.drawing import Drills
from stepmark.writers.cards.steps import Drill, StepCards, skill, subject

FEWEST_STEPS, MOST_STEPS = 2, 6
"""How many of one exercise's steps get cards."""
MOST_NUMBERS, MOST_LINES = 12, 3
"""What a small drill may start from, and how long its working may be."""


def course_cards(
    drawers: Sequence[Drawer], set_here: Collection[str] | None, drills: Drills, language: Language
) -> tuple[Card, ...]:
    """The cards for the exercises `set_here` and their concepts, or else for the whole course.

    A step that several of `drawers` share belongs to the first, even if only a later one is set,
    so that it has the same cards in every deck.
    """
    here = [one.question for one in drawers if set_here is None or one.exercise.name in set_here]
    wanted = {skill(step) for question in here for step in question.steps if step.asked}
    cards: list[Card] = []
    for drawer, specimen, plain_cards in _with_plain_cards(_chosen(drawers, drills), language):
        if skill(specimen.step) in wanted:
            fresh = islice(drills.fresh(drawer, specimen.step), 1)
            cards += [*plain_cards, *(StepCards(drill, language).drill() for drill in fresh)]
    topics = {card.topic for card in cards}
    for question in here:
        # A bank of questions is on one concept, or on them all.
        topics.add(
            str(question.settings.get("topic")) if BLANKS in question.symbols else question.topic
        )
    taught = [topic for topic in TOPICS if set_here is None or topics & {topic, "all"}]
    return in_order(
        [*(card for topic in taught for card in concept_cards(topic, language)), *cards]
    )


def _chosen(drawers: Sequence[Drawer], drills: Drills) -> Iterator[tuple[Drawer, Drill]]:
    """Of the steps that no earlier exercise has, the small ones that most often go wrong."""
    seen = set()
    for drawer in (one for one in drawers if BLANKS not in one.question.symbols):
        new: dict[tuple[str, str], Drill] = {}
        for step in drawer.question.steps:
            if step.asked and skill(step) not in seen:
                new.setdefault(skill(step), drills.specimen(drawer, step.name))
        small = [drill for drill in new.values() if _is_small(drill)] or list(new.values())[:1]
        # Among equals the later steps, which are what the exercise is for.
        ranked = sorted(small, key=lambda drill: len(drill.step.mistakes))[::-1]
        fallible = sum(bool(drill.step.mistakes) for drill in small)
        best = {
            skill(drill.step) for drill in ranked[: min(max(fallible, FEWEST_STEPS), MOST_STEPS)]
        }
        seen |= best
        yield from ((drawer, drill) for key, drill in new.items() if key in best)


def _is_small(drill: Drill) -> bool:
    numbers = entries(tuple(drill.values[name] for name in drill.inputs))
    return (
        not drill.is_choice and 0 < len(numbers) <= MOST_NUMBERS and len(drill.lines) <= MOST_LINES
    )


def _with_plain_cards(
    chosen: Iterator[tuple[Drawer, Drill]], language: Language
) -> Iterator[tuple[Drawer, Drill, list[Card]]]:
    """Each step with its formula and one mistake, unless an earlier card has taught them."""
    formulas = (key for concept in concepts("en").values() for key in concept.formulas.values())
    taught, warned = {subject(key.lead) for key in formulas}, set()
    for drawer, drill in chosen:
        step, made, cards = drill.step, StepCards(drill, language), []
        if drill.is_a_rule and subject(step.symbol) not in taught:
            taught.add(subject(step.symbol))
            cards.append(made.formula())
        for mistake in islice((name for name in step.mistakes if name not in warned), 1):
            warned.add(mistake)
            cards.append(made.mistake(mistake))
        yield drawer, drill, cards
