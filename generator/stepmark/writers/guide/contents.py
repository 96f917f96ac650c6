"""What the study guide says. Text is as in `views`."""

from collections.abc import Mapping
from dataclasses import dataclass

from msgspec.structs import replace

from stepmark.course.certify import digits
from stepmark.course.dealing import seed_of
from stepmark.course.drawing import Drawer
from stepmark.course.key import Question, Variant
from stepmark.course.practice import drawer_for
from stepmark.exercises.concepts import Concept, KeyFormula, Misconception, concepts
from stepmark.exercises.prose import MistakeProse
from stepmark.phrases import Language
from stepmark.writers.guide.examples import concept_examples
from stepmark.writers.guide.pictures import Picture, pictures
from stepmark.writers.views.solution import WorkedQuestion, worked_question

_CANDIDATES = 60
_STAGES = {
    "form": ("parametric-model", "intercept", "basis-expansion"),
    "fit": ("loss", "closed-form", "gradient-descent", "convexity", "normal-equations"),
    "evaluate": ("overfitting", "bias-variance", "validation"),
    "revise": ("standardisation", "ridge"),
}
# Each concept's card has its commonest misconception. These are the next most costly.
_TRAPS = (
    *("signed_errors_suffice", "updates_always_negative", "loss_reaches_any_target"),
    *("noise_floor_ignored", "singular_means_overfit", "every_weight_shrinks"),
)
_SLIPS = ("not_centred", "added", "not_averaged", "minus_lost", "two_lost", "new_w_used")
_BY_HEART = {
    "loss": ["mse"],
    "closed-form": ["slope", "intercept"],
    "gradient-descent": ["gradient_w", "gradient_b", "update"],
    "normal-equations": ["solution"],
    "ridge": ["solution"],
}


@dataclass(frozen=True)
class ConceptCard:
    concept: Concept
    example: str
    trap: Misconception
    picture: Picture | None


@dataclass(frozen=True)
class Guide:
    language: Language
    seed: str
    cards: tuple[ConceptCard, ...]
    stages: Mapping[str, list[str]]
    """The names of the concepts that belong to each stage of the work."""
    traps: tuple[Misconception, ...]
    slips: tuple[MistakeProse, ...]
    by_heart: tuple[KeyFormula, ...]
    example: WorkedQuestion
    your_turn: WorkedQuestion


def study_guide(language: Language, seed: str) -> Guide:
    known = concepts(language)
    examples, drawn = concept_examples(language, seed), pictures(language, seed)
    beliefs = {id: each for about in known.values() for id, each in about.misconceptions.items()}
    drawer = drawer_for("fit-and-step", "easy")
    question, (first, second) = drawer.question, _tidiest_two(drawer, seed)
    return Guide(
        language=language,
        seed=seed,
        cards=tuple(
            ConceptCard(
                about, examples[id], next(iter(about.misconceptions.values())), drawn.get(id)
            )
            for id, about in known.items()
        ),
        stages={stage: [known[id].name for id in ids] for stage, ids in _STAGES.items()},
        traps=tuple(beliefs[id] for id in _TRAPS),
        slips=tuple(question.words(language).mistakes[name] for name in _SLIPS),
        by_heart=tuple(known[id].formulas[name] for id in _BY_HEART for name in _BY_HEART[id]),
        example=_worked(question, first, language, 1),
        your_turn=_worked(question, second, language, 2),
    )


def _tidiest_two(drawer: Drawer, seed: str) -> list[Variant]:
    """A class needs many variants. The guide needs two, so it can wait for short numbers."""
    draws = (drawer.draw(seed_of("guide", seed, attempt)) for attempt in range(_CANDIDATES))
    different = {drawer.sampler.identity(values): (variant, values) for variant, values in draws}
    ranked = sorted(different.values(), key=lambda draw: digits(draw[1], list(draw[0].answers)))
    return [variant for variant, _ in ranked[:2]]


def _worked(
    question: Question, variant: Variant, language: Language, number: int
) -> WorkedQuestion:
    """With no hints among the working, where they would only repeat it."""
    worked = worked_question(question, variant, language, number)
    return replace(worked, steps=tuple(replace(step, hint="") for step in worked.steps))
