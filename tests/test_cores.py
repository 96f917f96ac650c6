import os

import pytest

from stepmark import cores

pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="this system cannot fork")


@pytest.fixture
def three_cores(monkeypatch):
    monkeypatch.setattr(cores, "_cores", lambda: 3)


def test_results_come_in_order_from_several_processes(three_cores):
    squares, processes = zip(
        *cores.on_all_cores(lambda n: (n * n, os.getpid()), range(100)), strict=True
    )
    assert squares == tuple(n * n for n in range(100))
    assert len(set(processes)) == 4


def test_a_workers_error_is_raised_here(three_cores):
    with pytest.raises(ZeroDivisionError):
        list(cores.on_all_cores(lambda n: 1 / (n - 70), range(100)))


def test_sheets_do_not_depend_on_the_number_of_cores(make_key, monkeypatch):
    # The easy level has few enough variants that workers draw the same ones.
    easy = '[[question]]\nexercise = "fit-and-step"\nlevel = "easy"\n'
    keys = []
    for count in (1, 3):
        monkeypatch.setattr(cores, "_cores", lambda count=count: count)
        keys.append(make_key(easy, students=300))
    assert keys[0].sheets == keys[1].sheets
    assert len({str(sheet.questions[0].givens) for sheet in keys[1].sheets}) == 300
