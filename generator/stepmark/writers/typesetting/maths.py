"""LaTeX maths as MathML and as Typst."""

import re
from functools import lru_cache

from math_core import LatexError, LatexToMathML
from tylax import L2TOptions, latex_to_typst

from stepmark.errors import AuthorError

_TO_MATHML = LatexToMathML(fancy_error=False)
_TO_TYPST = L2TOptions(frac_to_slash=False)
# Both libraries would print the gap in `\\[0.4em]` as an entry. The styles space rows instead.
_ROW_GAP = re.compile(r"(?<=\\\\)\[[\d.]+[a-z]{2}\]")
# tylax takes words for markup, lets a comma or a bracket end an argument, forgets a bracket's size
# and spaces out bars. These go round it, behind stand-ins.
_MISREAD_BY_TYLAX = re.compile(
    r"\\text\{(?P<words>(?:[^{}\\]|\\.)*)\}"
    r"|\\(?:left|right|[bB]ig+[lr]?) *(?:[()|]|\\[|{}]|\\[lr][vV]ert)"
    r"|\\[a-zA-Z]+|\\.|[,;()|]"
)
# It drops a control space, and draws bars so wide that x̄ȳ reads as the mean of xy. So a bar passes
# through as an accent that no one uses.
_FOR_TYLAX = {"\\ ": r"\;", r"\bar": r"\grave"}
_IN_TYPST = {mark: f"\\{mark}" for mark in ",;()"} | {
    r"\biggl(": r"stretch(\(, size: #2.4em)",
    r"\biggr)": r"stretch(\), size: #2.4em)",
    r"\{": r"\{",
    r"\}": r"\}",
    r"\left\{": "{",
    r"\right\}": "}",
    "|": 'class("normal", bar.v)',
    r"\|": 'class("normal", bar.v.double)',
    r"\lvert": 'class("opening", bar.v)',
    r"\rvert": 'class("closing", bar.v)',
    r"\lVert": 'class("opening", bar.v.double)',
    r"\rVert": 'class("closing", bar.v.double)',
}
_FIRST_STAND_IN = 0xE000
_UNSAFE_IN_STRING = re.compile(r'[\\"\x00-\x1f]')
_NUMBER = re.compile(r"-?[\d.]+")


@lru_cache(maxsize=16384)
def mathml(latex: str, display: bool = False) -> str:
    try:
        return _TO_MATHML.convert_with_local_state(_ROW_GAP.sub("", latex), displaystyle=display)
    except LatexError as error:
        raise AuthorError(f"cannot set the maths ${latex}$: {error}") from None


@lru_cache(maxsize=16384)
def typst_maths(latex: str, display: bool = False) -> str:
    if not display and _NUMBER.fullmatch(latex):
        # It looks the same as text, which is several times quicker to set.
        return f"#{typst_string(latex.replace('-', '−'))};"
    # Every real brace is lifted, so any that is left is one that tylax put round an argument.
    lifted = {ord("{"): "", ord("}"): ""}

    def lift(found: re.Match[str]) -> str:
        stand_in = _FIRST_STAND_IN + len(lifted)
        if found["words"] is not None:
            lifted[stand_in] = typst_string(re.sub(r"\\([^a-zA-Z])", r"\1", found["words"]))
        elif found[0] in _IN_TYPST:
            lifted[stand_in] = _IN_TYPST[found[0]]
        else:
            return _FOR_TYLAX.get(found[0], found[0])
        return f" {chr(stand_in)} "

    safe = _MISREAD_BY_TYLAX.sub(lift, _ROW_GAP.sub("", latex))
    converted = latex_to_typst(safe, options=_TO_TYPST).strip()
    source = converted.replace(" '", "'").replace("grave(", "macron(").translate(lifted)
    return f"$ {source} $" if display else f"${source}$"


def typst_string(text: str) -> str:
    return '"' + _UNSAFE_IN_STRING.sub(lambda found: f"\\u{{{ord(found[0]):x}}}", text) + '"'
