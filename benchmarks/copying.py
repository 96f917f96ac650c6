"""Who is named for copying in simulated classes, and why the other copiers are not."""

from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from simulated_class import class_with_copiers, marked

import stepmark
from stepmark.grading.copying.clues import clues_of
from stepmark.grading.copying.likeness import likenesses

COLUMNS = [
    "exercise",
    "found, of 20 in each class of 1,000",
    "missed: under three clues",
    "missed: clues too common",
    "found in classes of 30",
    "honest students named",
]


def row(exercise, classes, seed):
    large, small = (_key(exercise, size, seed) for size in (1000, 30))
    fates = [_fates(large, 20, f"{seed} {number}") for number in range(classes)]
    in_large = sum(fates, Counter())
    # As many copiers again, four to a class.
    in_small = sum((_fates(small, 4, f"{seed} {n}") for n in range(5 * classes)), Counter())
    return [
        f"`{exercise}`",
        ", ".join(str(fate["found"]) for fate in fates),
        str(in_large["few clues"]),
        str(in_large["common clues"]),
        f"{in_small['found']} of {20 * classes}",
        str(in_large["honest"] + in_small["honest"]),
    ]


def _key(exercise, size, seed):
    with TemporaryDirectory() as scratch:
        path = Path(scratch, "homework.toml")
        text = f'title = "Copying"\nseed = "{seed}"\n[[question]]\nexercise = "{exercise}"\n'
        path.write_text(text, encoding="utf-8")
        return stepmark.generate(path, Path(scratch, "out"), copies=size, formats=[]).key


def _fates(key, copiers, seed):
    typed, sources = class_with_copiers(key, copiers, seed)
    results = marked(key, typed)
    named = {one.student.student for one in likenesses(results)}
    fates = Counter(found=len(named & sources.keys()), honest=len(named - sources.keys()))
    for student in sources.keys() - named:
        fates["common clues" if clues_of(results.student[student]) else "few clues"] += 1
    return fates
