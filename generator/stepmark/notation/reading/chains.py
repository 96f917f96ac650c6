"""Labels and chains: `MSE = 1/18 ≈ 0.0556` is one answer, given twice after its name."""

import re
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache

from stepmark.notation.decimals import cut_off, unit
from stepmark.notation.reading.gaps import LISTS
from stepmark.notation.reading.letters import FUNCTIONS, REFUSED_WORDS, any_of, spellings
from stepmark.notation.reading.readings import Reading
from stepmark.notation.reading.unreadable import Unreadable
from stepmark.notation.reading.words import LETTER
from stepmark.notation.values import Kind, Number, Rational, Value, coefficients, entries, shape

_NAME = rf"\\?{LETTER}(?:[\w\u0300-\u036f]|[_^]?\{{\w+\}}| \{{\w+\}}){{0,12}}[*']?"
_LINK = re.compile(r"[()\[\]{}]|:?[=≈]+|约?等于|约为")
_ENTRY_LABEL = re.compile(rf"(^|[,;\n(\[]|(?<=[\d)]) ) ?{_NAME} ?[=≈:]")
_JUST_A_NAME = re.compile(rf"{_NAME}(?:\^[({{]?\*[)}}]?)?(?:\([\w, ]*\))?")
_ANOTHER_ANSWER = re.compile(rf"[\d)\]}}] ?[,;\n] ?{_NAME}$|^[-\d./]+ {_NAME}$")
_EQUATION = re.compile(r"-?[\d.]+ ?\*? ?[a-z](?: ?[-+] ?[\d.]+)?|-[a-z]|[a-z] ?[-+*/] ?[\d.]+")
_FRACTION, _DECIMAL = r"-?\d{1,30}/[1-9]\d{0,30}", r"-?\d{0,30}\.\d{1,30}"
_ASIDE = re.compile(r" ?\(([=≈][^()]+)\)$")
_RESTATED = re.compile(rf"(?:^|(?<=[=≈])) ?({_FRACTION}|{_DECIMAL}) \(({_FRACTION}|{_DECIMAL})\)$")
_ENTRY_CHAIN = re.compile(r"(?<=[(\[,;\n])( ?-?[\d./]+) ?[=≈] ?(-?[\d./]+)(?= ?[,;\n)\]])")


def parts_of(text: str, kind: Kind, names: tuple[str, ...]) -> list[str]:
    """The links of a chain, less the labels and formulas that lead up to its first value."""
    if text.endswith(")"):
        text = _RESTATED.sub(_as_a_chain, _ASIDE.sub(r"\1", text))
    if "=" not in text and ":" not in text and text.isascii():
        return [text]
    if kind in LISTS and len(_ENTRY_LABEL.findall(text)) > 1:
        text = "(" + _ENTRY_LABEL.sub(lambda found: found[1].replace(" ", ","), text) + ")"
    parts = _split(text)
    if any(map(_ANOTHER_ANSWER.search, parts[1:-1])) and kind is not Kind.EXPRESSION:
        raise Unreadable("two_answers")
    own = names if kind is not Kind.NUMBER else ()
    while len(parts) > 1 and _is_a_label(parts[0], own):
        parts.pop(0)
    if len(parts) > 1 and kind is Kind.NUMBER and _is_a_last_label(parts[-1]):
        parts.pop()
    if kind in LISTS:  # (1/3 = 0.333, 2) is the chain (1/3, 2) = (0.333, 2).
        sides = (_ENTRY_CHAIN.sub(side, part) for part in parts for side in (r"\1", r"\2"))
        return list(dict.fromkeys(sides))
    return parts


def _as_a_chain(found: re.Match[str]) -> str:
    """3/2 (1.5) gives one number twice, where 3/2 (2.5) is a product."""
    first, second = Fraction(found[1]), Fraction(found[2])
    restated = ("/" in found[1]) != ("/" in found[2]) and 10 * abs(first - second) < abs(first)
    return f"{found[1]}={found[2]}" if restated else found[0]


def _split(text: str) -> list[str]:
    """Cut at each equals sign outside brackets, so that L(w=1) stays whole."""
    parts, start, depth = [], 0, 0
    for link in _LINK.finditer(text):
        if link[0] in "([{)]}":
            depth += 1 if link[0] in "([{" else -1
        elif not depth:
            parts.append(text[start : link.start()].strip())
            start = link.end()
    return [*parts, text[start:].strip()]


@lru_cache(maxsize=256)
def _mathematics(names: tuple[str, ...]) -> re.Pattern[str]:
    words = [spelling for name in (*names, "pi") for spelling in spellings(name)]
    return re.compile(rf"{any_of([*words, *FUNCTIONS])}|\d[eE][-+]?\d|\d ?[xX] ?\d|\^[({{]?T")


def _is_a_label(part: str, names: tuple[str, ...]) -> bool:
    if _EQUATION.fullmatch(part):  # 2w = 3 does not say that the answer is 3.
        return False
    if not part or (_JUST_A_NAME.fullmatch(part) and not part.startswith(tuple(FUNCTIONS))):
        return True
    return bool(re.search(LETTER, _mathematics(names).sub("", part)))


def _is_a_last_label(part: str) -> bool:
    """As in 1.5 = w. There a name such as π is a value, which has to agree."""
    return bool(
        _JUST_A_NAME.fullmatch(part) and not _mathematics(("e", *REFUSED_WORDS)).match(part)
    )


def agreed(chain: Sequence[Reading], roughly: bool) -> Reading:
    """The most exact link, if all the others agree with it. `roughly` is for a chain with ≈."""
    best = max(reversed(chain), key=_exactness)
    for link in chain:
        pairs = zip(
            entries(best.value), entries(link.value), link.figures, best.figures, strict=False
        )
        if shape(link.value) != shape(best.value) or not all(
            _agree(exact, shown, figures, 0 in (figures, others), roughly)
            for exact, shown, figures, others in pairs
        ):
            raise Unreadable("disagree")
    return replace(best, expanded=any(link.expanded for link in chain))


def _exactness(link: Reading) -> tuple[float, bool]:
    # Arithmetic on decimals yields to a result that is given to the three figures asked for.
    ranks = (1e6 if figures is None else figures or 2.5 for figures in link.figures)
    return sum(ranks), not link.irrational


def _agree(exact: Value, shown: Value, figures: int | None, worked: bool, roughly: bool) -> bool:
    if type(exact) is not Rational or type(shown) is not Rational:
        left, right = coefficients(exact), coefficients(shown)
        return left.keys() == right.keys() and all(
            _near(left[term], right[term], 2 if worked else 50) for term in left
        )
    if _near(exact, shown, 3 if worked else 50):
        return True
    if not figures or not shown:
        return False
    if shown.denominator == 1 and len(digits := str(abs(shown))) == figures:
        if roughly:  # 1234 ≈ 1200
            figures = len(digits.rstrip("0"))
        elif figures == 1:  # 3/2 = 2 is a slip, not a rounding.
            return False
    step = unit(shown, figures)
    return bool(2 * abs(exact - shown) <= step or (figures > 1 and cut_off(exact, step) == shown))


def _near(left: Number, right: Number, figures: int) -> bool:
    return bool(2 * abs(left - right) <= unit(max(abs(left), abs(right)), figures))
