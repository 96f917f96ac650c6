"""Names and labels as LaTeX."""

import re
from functools import lru_cache

from stepmark.notation.layout import ATOM, OPEN, POWER, PRODUCT, SUM, Piece

GREEK = dict(
    zip(
        "αβγδεζηθκλμνξπρστφχψωΓΔΘΛΣΦΩ",
        """alpha beta gamma delta varepsilon zeta eta theta kappa lambda mu nu xi pi rho sigma tau
        varphi chi psi omega Gamma Delta Theta Lambda Sigma Phi Omega""".split(),  # noqa: SIM905
        strict=True,
    )
)
_GREEK_NAMES = {*GREEK.values(), "epsilon", "phi"}

_GROUP = re.compile(r"\{[^{}]*\}|\([^()]*\)|\\lVert.*?\\rVert|\\\|.*?\\\||\|.*?\|")
_TOKEN = r"\s*(?:\\[a-zA-Z]+|[^\s\\^_])"
_ACCENT = r"(?:\\(?:bar|hat|tilde|vec|overline|widehat|boldsymbol|math[a-z]+|text)\b\s*)*"
_LETTER = re.compile(rf"{_ACCENT}{_TOKEN}(?:_{_TOKEN})?(?P<raised>'|\^{_TOKEN}(?:_{_TOKEN})?)?")
_ENTRY = re.compile(r"_(?:i|\{i\})(?![a-zA-Z])")


@lru_cache(maxsize=1024)
def symbol(latex: str) -> Piece:
    """An author's symbol, which may be as loose as `y - \\hat y` and so need brackets."""
    outline, groups = latex.strip(), 1
    while groups:
        outline, groups = _GROUP.subn("•", outline)
    if letter := _LETTER.fullmatch(outline):
        return Piece(latex, POWER if letter["raised"] else ATOM)
    if re.search(r"(?<![_^])[-+=/]", outline):
        return Piece(latex, SUM)
    return Piece(latex, OPEN if re.search(r"\\(sum|ln|log|det)", outline) else PRODUCT)


def is_entry(latex: str) -> bool:
    """Whether this is the symbol of one entry of a list, as `x_i` is."""
    return _ENTRY.search(latex) is not None


def entry(latex: str, place: str) -> str:
    """`x_i` as `x_{place}`; with no place, as the whole list `x`."""
    return _ENTRY.sub(lambda _: f"_{{{place}}}" if place else "", latex)


def spelt(name: str) -> str:
    """The symbol of a name that was given none: `w0` is w₀, and `lambda` is λ."""
    if parts := re.fullmatch(r"([^\W\d_]+)(?:_(\w+)|(\d+))", name):
        below = _word(parts[2] or parts[3])
        return f"{_word(parts[1])}_{below if len(below) == 1 else f'{{{below}}}'}"
    return _word(name)


def _word(word: str) -> str:
    word = GREEK.get(word, word)
    if word in _GREEK_NAMES:
        return f"\\{word}"
    if not (word.isascii() and word.isalnum()):
        return words(word)
    return word if len(word) == 1 or word.isdigit() else rf"\mathrm{{{word}}}"


def words(text: str) -> str:
    """Plain words inside mathematics. What LaTeX or Typst would take for markup becomes a space."""
    return r"\text{" + " ".join(re.findall(r"(?:[^\W_]|[-.,?!'])+", text)) + "}"
