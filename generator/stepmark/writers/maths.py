"""LaTeX maths as MathML and as Typst."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from math_core import LatexError, LatexToMathML
from tylax import L2TOptions, latex_to_typst

from stepmark.errors import AuthorError

_TO_MATHML = LatexToMathML(fancy_error=False)
_TO_TYPST = L2TOptions(frac_to_slash=False)
_LONGEST_PIECE = 40
_NESTING = re.compile(
    r"(?P<open>\{|\\left\b|\\begin\b)|(?P<close>\}|\\right\b|\\end\b)|\\[{}]"
    r"|(?<=[\w})\]|]) ?(?P<operator>[-+=])"
)


@lru_cache(maxsize=16384)
def mathml(latex: str, display: bool = False) -> str:
    try:
        return _TO_MATHML.convert_with_local_state(latex, displaystyle=display)
    except LatexError as error:
        raise AuthorError(f"cannot set the maths ${latex}$: {error}") from None


@lru_cache(maxsize=16384)
def typst_maths(latex: str, display: bool = False) -> str:
    source = latex_to_typst(re.sub(r"(?<!\\)\\ ", r"\\;", latex), options=_TO_TYPST).strip()
    return f"$ {source} $" if display else f"${source}$"


def mathml_line(parts: Iterable[str]) -> str:
    """A line of working at full size. Browsers never break a formula, so it comes in pieces."""
    return "<wbr>".join(map(_mathml_pieces, parts))


def typst_line(parts: Iterable[str]) -> str:
    """A line of working at full size, which breaks between its parts before it does inside one."""
    return " ".join(map(_typst_part, parts))


def _typst_part(latex: str) -> str:
    part = typst_maths(rf"\displaystyle {latex}")
    return f"#fitted({part}, 13cm)" if len(latex) > _LONGEST_PIECE else f"#box({part})"


@lru_cache(maxsize=4096)
def _mathml_pieces(latex: str) -> str:
    # The empty group keeps the space before an operator that starts a piece.
    return "<wbr>".join(mathml(rf"\displaystyle{{}}{piece}") for piece in _pieces(latex))


def _pieces(latex: str) -> Iterator[str]:
    """`latex` cut before the operators that no bracket or fraction encloses."""
    start = depth = 0
    if len(latex) > _LONGEST_PIECE:
        for token in _NESTING.finditer(latex):
            depth += (token.lastgroup == "open") - (token.lastgroup == "close")
            if token.lastgroup == "operator" and not depth and token.start() > start + 2:
                yield latex[start : token.start()]
                start = token.start()
    yield latex[start:]
