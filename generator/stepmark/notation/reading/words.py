"""The words and punctuation that people put round an answer, or in place of a sign."""

import re

from stepmark.notation.reading.gaps import LISTS
from stepmark.notation.reading.keyboards import MIXED
from stepmark.notation.reading.unreadable import Unreadable
from stepmark.notation.values import Kind

LETTER = rf"[^\W\d_{MIXED}]"

# Otherwise the start of w != 2 would pass for a label.
_DENIAL = re.compile(r"[!<>/]=|\\n(?:eq?|ot)\b|\bnot\b|n't|不|[大小]于", re.I)
_AND = r"\band\b|(?<![一-鿿])和"  # At the end of a word, as in 平方和, it means a sum.
_ALTERNATIVES = re.compile(rf"\bor\b|{_AND}|[±∓或]|\+/-", re.I)
_LEAD_IN = re.compile(
    rf"""(?: {LETTER}[^:=≈,;\d]*\d?:(?!=)                 # Slope:
           | (?:{LETTER}\w*\ ){{1,4}}is\b                 # the slope is
           | {LETTER}{{1,8}}?\d?[是为]                    # 斜率为
           | \d*[a-z]\)\ (?![-+*/]\ )                     # 1e)
           | (?:answer|so|therefore|thus|about|approx(?:imately)?)\b\.?
           | 答案? | 大?约(?:等于)?
        )[:, ]*""",
    re.I | re.X,
)
_ON_ROUNDING = re.compile(
    r"(?: \(?|\()(?:(?:to )?\d ?(?:s\.?f|d\.?p|sig\.? figs?)|approx|rounded|保留\w+)\.?\)?$",
    re.I,
)
_SIGNS = [
    (re.compile(pattern, re.I), sign)
    for pattern, sign in (
        (r"\b(?:minus|negative) ", "-"),
        (r" ?(?:per ?cent|pct)\b", "%"),
        (r"[-=]>", "="),
        (r"(?<=\d)\.\.\.(?=$|[ ,;)\]=≈])", ""),
    )
]
_AND_A_FRACTION = re.compile(r"(?<![\d./])(\d+) and (?=\d+/\d)")
_AND_AN_ENTRY = re.compile(rf",? ?(?:{_AND}) ?")
_WORDY = re.compile(rf"{LETTER}|[<>!=]|\.\.\.")
_QUOTED = re.compile(r"'(.*)'|\*\*(.*)\*\*", re.S)


def bare(text: str) -> str:
    """Without a spreadsheet's guard, quotation marks, or the punctuation that ends a sentence."""
    if quoted := _QUOTED.fullmatch(text):
        text = quoted[1] or quoted[2] or ""
    stripped = text.rstrip('.,;"”`\n ')
    if stripped.endswith(("\\", r"\right")):  # The mark belongs to a command, as in \, and \right.
        stripped = text[: len(stripped) + 1]
    return stripped.lstrip("'=\"“`\n ")


def without_words(text: str, kind: Kind) -> str:
    """Words that stand for signs are replaced, and those that only frame the answer are dropped."""
    if _WORDY.search(text):
        if _DENIAL.search(text):
            raise Unreadable("letters")
        if kind in LISTS:
            text = _AND_AN_ENTRY.sub(", ", text)
        else:
            text = _AND_A_FRACTION.sub(rf"\1{MIXED}", text)
        for pattern, sign in _SIGNS:
            text = pattern.sub(sign, text)
        labelled_entries = kind in LISTS and text.count(":") > 1
        while not labelled_entries and (lead_in := _LEAD_IN.match(text)):
            text = text[lead_in.end() :]
        text = _ON_ROUNDING.sub("", text)
    if _ALTERNATIVES.search(text):
        raise Unreadable("two_answers")
    return text
