"""Characters from any keyboard, folded to the few that the rest of the reader knows."""

import re
import unicodedata
from functools import lru_cache

MIXED = "又"
"""Joins the halves of a mixed number, as in Chinese, where a space might part two entries."""

_LOOK_ALIKES = {
    "-": "−⁒˗➖⁃ー",
    "+": "➕˖",
    "*": "×·⋅∙•∗✕✖⨯・⁎",
    "/": "÷⁄∕➗⟋",
    "^": "ˆ˄‸∧",
    ".": "。٫",
    ", ": "、",
    "'": "‘’′ʼ",
    "≈": "∼≃≅≒≐",
    "=": "→⇒←",
    "%": "٪",
    "T": "⊤",
    "Δ": "∆",
    "\n": "\r\v\f\x85\u2028\u2029",
    " ": "\t",
}
_PLAIN = {character: plain for plain, group in _LOOK_ALIKES.items() for character in group}
_BRACKETS = {"PARENTHESIS": "()", "ANGLE": "()", "CURLY": "{}", "BRACKET": "[]"}

_RAISED, _LOWERED = "⁰¹²³⁴⁵⁶⁷⁸⁹", "₀₁₂₃₄₅₆₇₈₉"
_SMALL_FRACTION = re.compile(rf"(\d\s?)?([¼-¾⅐-⅞↉]|[{_RAISED}]+[⁄/][{_LOWERED}]+)")
_SUPERSCRIPT = re.compile(f"[{_RAISED}⁺⁻⁽⁾ⁿⁱˣʸᵀᵗ]+")
_SUBSCRIPT = re.compile(f"[{_LOWERED}ₐ-ₜᵢⱼ]+")
_DOTTED = re.compile("(\\d)\u0307")
# Chinese input methods type a dash twice over.
_LONG_DASH = re.compile(r"(?<![\w)])——")
_SPACES = re.compile(r" {2,}")
_LINE_BREAK = re.compile(r" ?\n[ \n]*")


def is_blank(typed: str) -> bool:
    """Whether nothing can be seen in `typed`."""
    return not any(_fold(character).strip() for character in typed)


def folded(typed: str) -> str:
    """`typed` in plain characters and single spaces."""
    text = typed
    if not (text.isascii() and text.isprintable()):
        # Small figures go first, or folding would make 22 of 2² and 11/2 of 1½.
        text = "".join(filter(_fold, text))
        text = _DOTTED.sub(r"\\dot{\1}", _LONG_DASH.sub("-", text))
        text = _SMALL_FRACTION.sub(_fraction, text)
        text = _SUBSCRIPT.sub(r"_{\g<0>}", _SUPERSCRIPT.sub(r"^(\g<0>)", text))
        text = _LINE_BREAK.sub("\n", _SPACES.sub(" ", "".join(map(_fold, text))))
    return _SPACES.sub(" ", text).strip()


def _fraction(found: re.Match[str]) -> str:
    whole, fraction = found[1], "".join(map(_fold, found[2]))
    if not whole:
        return f"({fraction})"
    return whole + MIXED + fraction if whole.isdigit() else whole + fraction


@lru_cache(maxsize=4096)
def _fold(character: str) -> str:
    if character in _PLAIN:
        return _PLAIN[character]
    category, name = unicodedata.category(character), unicodedata.name(character, "")
    if category == "Cf" or name.startswith("VARIATION SELECTOR") or name.endswith("FILLER"):
        return ""
    if category == "Pd":
        return "~" if "WAV" in name else "-"
    if category == "Nd":
        return str(int(character))
    if category in ("Ps", "Pe"):
        pair = next((pair for word, pair in _BRACKETS.items() if word in name), None)
        return pair[category == "Pe"] if pair else character
    if category == "No" and not re.search("SUPERSCRIPT|SUBSCRIPT|VULGAR", name):
        return character  # ① numbers a line, and is no part of the number after it.
    plain = unicodedata.normalize("NFKC", character)
    if plain != character:
        return "".join(map(_fold, plain))
    return " " if character.isspace() and character != "\n" else character
