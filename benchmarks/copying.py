"""How many of 20 copiers in a simulated class of 1,000 are found, and who is wrongly named."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import stepmark
from stepmark.grading.copying.likeness import likenesses

sys.path.append(str(Path(__file__).parents[1] / "tests"))

from simulated_class import class_with_copiers, marked

SEEDS = range(101, 106)


def measure(exercise, scratch):
    path = scratch / "homework.toml"
    text = f'title = "Copying"\nseed = "copying"\n[[question]]\nexercise = "{exercise}"\n'
    path.write_text(text, encoding="utf-8")
    key = stepmark.generate(path, scratch / exercise, copies=1000, formats=[]).key
    found, honest = [], 0
    for seed in SEEDS:
        typed, sources = class_with_copiers(key, 20, seed)
        named = {one.student.student for one in likenesses(marked(key, typed))}
        found.append(len(named & sources.keys()))
        honest += len(named - sources.keys())
    return f"| `{exercise}` | {', '.join(map(str, found))} | {honest} |"


if __name__ == "__main__":
    for exercise in sys.argv[1:] or ["fit-and-step"]:
        with TemporaryDirectory() as scratch:
            print(measure(exercise, Path(scratch)), flush=True)
