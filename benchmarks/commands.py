"""The commands that need no class, as commands and through the API. Each is the slower language."""

from calls import call
from measuring import Row

import stepmark


def calls(out, language):
    out.mkdir()
    names = [exercise["name"] for exercise in stepmark.list_exercises()]
    yield "`init`", call("init", out / "new", language=language)
    yield "`list`", call("list_exercises", language=language)
    yield "`demo`", call("demo", out / "demo", language=language)
    for name in names:
        yield "`solve`, the slowest exercise", call("solve", name, language=language)
    for ending in ("apkg", "pdf", "html", "tsv"):
        yield f"`cards` as {ending}", call("cards", out=out / f"cards.{ending}", language=language)
    for ending in ("pdf", "html"):
        yield f"`guide` as {ending}", call("guide", out=out / f"guide.{ending}", language=language)
    if language == "en":
        yield "`check fit-and-step`", call("check", names=["fit-and-step"])


def rows(scratch):
    slowest = {}
    for way in ("by_command", "by_api"):
        for language in ("en", "zh"):
            for job, one in calls(scratch / f"{way}-{language}", language):
                times = slowest.setdefault(job, {})
                times[way] = max(times.get(way, 0), getattr(one, way)())
    for job, times in slowest.items():
        yield Row(f"{job} ({times['by_api']:.2f} s through the API)", times["by_command"])
