"""Simulated classes on every exercise, marked by stepmark and by the key alone.

The students work from the exercise's formulas, and share no code with the marker.
"""

import sys
from collections import Counter
from random import Random

from sympy import QQ

import stepmark
from stepmark.course.marking import mark_question
from stepmark.course.practice import drawer_for
from stepmark.course.simulation import simulate
from stepmark.exercises.steps import mistakes_of
from stepmark.marking.verdict import Policy
from stepmark.notation.text import as_typed, restored
from stepmark.notation.values import Kind, Rational, entries, kind_of, reshaped

FILLERS = ("0", "1", "-1", "2", "3", "1/2", "10")
COLUMNS = {
    "slip": "a slip costs one blank",
    "slip by key": "by the key alone",
    "slip named": "slips named",
    "rounding": "rounding costs nothing",
    "rounding by key": "by the key alone",
    "gaps": "empty blanks spoil no other",
    "mistake": "mistakes named, charged once",
    "filler": "fillers carried",
}


def a_slip(rng):
    """Moves one entry by 15% to 80% of its size or so."""

    def spoilt(value):
        flat = entries(value)
        place = rng.randrange(len(flat))
        size = abs(flat[place]) + 1 if isinstance(flat[place], Rational) else 1
        flat[place] += QQ(rng.choice((-1, 1)) * rng.randint(15, 80), 97) * size
        return reshaped(flat, value)

    return spoilt


def trials(drawer, seed):
    """For one variant, each kind of student, and whether they were marked as the column says."""
    rng, question, variant = Random(seed), drawer.question, drawer.draw(str(seed))[0]

    def marked(typed):
        return mark_question(question, variant, typed, Policy(), "en")

    def lost(typed):
        verdicts = marked(typed)
        return {name: verdicts[name].mistake for name in typed if verdicts[name].credit < 1}

    def lost_by_key(typed):
        return [name for name in typed if not meets_the_key(name, typed[name])]

    def meets_the_key(name, text):
        key = as_typed(variant.answers[name])
        is_choice = kinds[name] is Kind.CHOICE
        return text == key if is_choice else stepmark.check_answer(text, key).status == "correct"

    figures = (None, 3)[seed % 2]
    kinds = {name: kind_of(restored(x, question.unknowns)) for name, x in variant.answers.items()}
    if numeric := [name for name, kind in kinds.items() if kind is not Kind.CHOICE]:
        step = rng.choice(numeric)
        typed = simulate(question, variant, slips={step: a_slip(rng)}, figures=figures)
        losses = lost(typed)
        yield "slip", list(losses) == [step]
        yield "slip by key", lost_by_key(typed) == [step]
        yield "slip named", losses.get(step) is not None
        gap = rng.choice(list(typed))
        kept = {name: text for name, text in typed.items() if name != gap or name == step}
        yield "gaps", lost(kept).keys() <= losses.keys()
        rounded = simulate(question, variant, figures=3)
        yield "rounding", not lost(rounded)
        yield "rounding by key", not lost_by_key(rounded)
        verdicts = marked(dict.fromkeys(numeric, FILLERS[seed % len(FILLERS)]))
        yield from (("filler", verdicts[name].status == "carried") for name in numeric)
    steps = [step for step in question.steps if not step.asked or step.name in variant.answers]
    mistake = rng.choice(mistakes_of(steps))
    losses = lost(simulate(question, variant, mistake, figures=figures))
    yield "mistake", list(losses.values()) == [mistake]


def main(students=1000, *names):
    print(f"| exercise | {' | '.join(COLUMNS.values())} |\n{'|---' * (len(COLUMNS) + 1)}|")
    for name in names or [exercise["name"] for exercise in stepmark.list_exercises()]:
        drawer = drawer_for(name)
        seen = Counter(trial for seed in range(int(students)) for trial in trials(drawer, seed))
        counts = [(seen[column, True], seen[column, False]) for column in COLUMNS]
        rates = [f"{yes / (yes + no):.1%}" if yes + no else "" for yes, no in counts]
        print(f"| `{name}` | {' | '.join(rates)} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
