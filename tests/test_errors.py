import pytest

from stepmark.errors import unknown

NAMES = ["hints", "table", "paper", "marks", "en", "zh", "w0", "w1"]
NAMES += ["ridge", "fit-and-step", "line-fit", "Price", "价格（万元）"]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("mraks", "'marks'"),
        ("PRICE", "'Price'"),
        ("fit_and_stpe", "'fit-and-step'"),
        ("ridge regression", "'ridge'"),
        ("zh-CN", "'zh'"),
        ("价格", "'价格（万元）'"),
        ("w", "'w0' or 'w1'"),
    ],
)
def test_a_near_name_is_suggested(typed, meant):
    assert unknown("name", typed, NAMES).endswith(f"did you mean {meant}?")


@pytest.mark.parametrize("typed", ["points", "title", "label", "page", "cn", "p", "", "?"])
def test_another_word_gets_the_list(typed):
    assert "the choices are: hints, table" in unknown("name", typed, NAMES)
