"""Each exercise, drawn and written as HTML for 100 students, beside `fit-and-step`."""

from measuring import Row, seconds

import stepmark


def timed(scratch, name, copies):
    path = scratch / f"{name}.toml"
    path.write_text(f'title = "T"\n[[question]]\nexercise = "{name}"\n', encoding="utf-8")
    out = scratch / f"{name}-{copies}"
    return seconds(lambda: stepmark.generate(path, out, copies=copies, formats=["html"]))


def rows(scratch):
    times = {}
    for exercise in stepmark.list_exercises():
        timed(scratch, exercise["name"], 1)
        times[exercise["name"]] = timed(scratch, exercise["name"], 100)
    usual = times.pop("fit-and-step")
    for name, ours in times.items():
        yield Row(f"`{name}`, 100", ours, "`fit-and-step`", usual, "0.2x")
