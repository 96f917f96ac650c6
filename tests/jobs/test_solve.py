import json

import pytest

import stepmark
from by_hand import work

START = ("w0=0", "b0=0", "eta=0.1")


@pytest.mark.parametrize(
    ("points", "answers"),
    [
        ("(1,2) (2,4) (3,5)", "2 11/3 3 2 3/2 2/3 1/18 15 -50/3 -22/3 5/3 11/15 158/675 241/1350"),
        ("(1,2) (2,3) (3,7)", "2 4 5 2 5/2 -1 1/2 62/3 -58/3 -8 29/15 4/5 782/675 889/1350"),
    ],
)
def test_reference_values(run, points, answers):
    solved = json.loads(run("solve", "fit-and-step", f"points={points}", *START, "--json").stdout)
    assert list(solved["answers"].values()) == answers.split()
    assert solved["givens"]["points"][0] == ["1", "2"]
    assert solved["givens"]["eta"] == "1/10"


@pytest.mark.parametrize(
    "points",
    [
        "(1,2) (3,5)",
        "(0.1, 1e30), (0.2, -1/7), (0.2, 3)",
        [[1, 2], [2, 4], [3, 6]],
        "(1,2) (2,4) (3,1e400)",
        "(0,2) (1e-323,4)",
        " ".join(f"({n},{n * n % 101})" for n in range(600)),
    ],
    ids=["two", "untidy", "collinear", "vast", "minute", "many"],
)
@pytest.mark.parametrize("start", [{}, {"w0": -2, "b0": 0.5, "eta": "3"}])
def test_any_points_with_a_solution_are_solved(points, start):
    solved = stepmark.solve("fit-and-step", {"points": points, **start}, seed=1)
    assert solved.answers == work(solved.givens)
    assert "One step is not convergence" in str(solved)


def test_a_seed_repeats_the_draw():
    first, again, other = (stepmark.solve("fit-and-step", seed=seed).givens for seed in "aab")
    assert first == again != other


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["points=(2,1) (2,4) (2,5)"], "same x"),
        (["points=(2,1)"], "same x"),
        (["pionts=(2,1)"], "did you mean 'points'?"),
        (["eta"], "NAME=VALUE"),
        (["eta="], "eta: it is empty"),
        (["eta=(1,2,3)"], "not a number"),
    ],
)
def test_bad_givens(run, words, message):
    result = run("solve", "fit-and-step", *words, "--json")
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


@pytest.mark.parametrize(
    ("exercise", "given", "remedy"),
    [
        ("cross-validation", "fold=7", "give fold as a list"),
        ("cross-validation", "fold=(7, 7, 7)", "change fold"),
        ("diagnose-fit", "degree=-1", "change degree"),
    ],
)
def test_a_given_that_no_draw_suits_is_blamed(run, exercise, given, remedy):
    result = run("solve", exercise, given)
    assert result.exit_code == 2 and remedy in result.stderr
