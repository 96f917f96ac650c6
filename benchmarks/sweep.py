"""Every job on every exercise, in both languages, through the API: `sweep.py SIZE [JOB…]`.

It prints seconds, to show which exercise or format to profile next.
"""

import sys
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from measuring import seconds

import stepmark
from stepmark.course.simulation import simulate
from stepmark.exercises.steps import mistakes_of
from stepmark.tables import csv_bytes


def answers(key, path):
    """A fifth of the class make a listed mistake."""
    rng, question = Random(1), key.questions[0]
    names, mistakes = sorted(question.asked), mistakes_of(question.steps)
    rows = [["student", *(f"q1.{name}" for name in names)]]
    for sheet in key.sheets:
        mistake = rng.choice(mistakes) if rng.random() < 0.2 else None
        typed = simulate(question, sheet.questions[0], mistake, figures=4)
        rows.append([sheet.student, *(typed.get(name, "") for name in names)])
    path.write_bytes(csv_bytes(rows))
    return path


def jobs(exercise, language, size, scratch):
    path, out = scratch / "a.toml", scratch / "out"
    text = f'title = "T"\nlanguage = "{language}"\n[[question]]\nexercise = "{exercise}"\n'
    path.write_text(text, encoding="utf-8")

    def generate(*formats):
        return stepmark.generate(path, out, copies=size, formats=formats).key

    yield "draw", generate
    for form in ("html", "pdf", "xlsx"):
        yield form, lambda form=form: generate(form)
    typed = answers(generate(), scratch / "answers.csv")
    yield "grade", lambda: stepmark.grade(out, typed)
    yield "decks", lambda: stepmark.personal_cards(out)
    for form in ("moodle", "canvas", "gradescope", "latex", "docx"):
        yield form, lambda form=form: stepmark.export(out, form)


def timed(work):
    try:
        return f"{seconds(work):.2f}"
    except stepmark.InputError:
        return "refused"


def main(size, *wanted):
    for place, exercise in enumerate(stepmark.list_exercises()):
        for language in ("en", "zh"):
            times = {}
            with TemporaryDirectory() as scratch:
                for name, work in jobs(exercise["name"], language, int(size), Path(scratch)):
                    if name in (wanted or [name]) or name == "draw":
                        times[name] = timed(work)
                    if times["draw"] == "refused":
                        break
            if not place and language == "en":
                print(f"| exercise | | {' | '.join(times)} |\n{'|---' * (len(times) + 2)}|")
            print(
                f"| `{exercise['name']}` | {language} | {' | '.join(times.values())} |", flush=True
            )


if __name__ == "__main__":
    main(*sys.argv[1:])
