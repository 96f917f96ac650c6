"""Commas, spaces and lost powers in the numbers of a blank that holds just one."""

import re

_SPACED_THOUSANDS = re.compile(r"(?<![\d.^])[1-9]\d{0,2}(?:[ ']\d{3})+(?!\d)(?=(?: ?/ ?(\d+))?)")
_SPACED_DECIMALS = re.compile(r"(?<=[.,])\d{3}(?: \d{3})*(?: \d{1,3})(?![\d./])")
_SPACED_EXPONENT = re.compile(r"(?<=\d) (?=[eE][-+]?\d)")
_WITH_A_COMMA = re.compile(r"(?<![\d.,])\d[\d.]*,[\d.,]*\d")
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:,\d{3})+(?:\.\d*)?|[1-9]\d?(?:,\d\d)+,\d{3}(?:\.\d*)?")
_DECIMAL_COMMA = re.compile(r"(?:\d+|[1-9]\d{0,2}(?:\.\d{3})+),\d+")
# Pasted as plain text, 5.56×10⁻² is left with its power on the line.
_FALLEN_POWER = re.compile(r"(-?[1-9]\.\d+ ?[*xX] ?10)(-\d\d?)")
_LIST = re.compile(r"[(\[{][^()]*,[^()]*[)\]}](?:\^.{1,3}|')?")


def with_plain_numerals(text: str) -> list[str]:
    """One version of `text`, or two where a comma or a power of ten may be meant in two ways."""
    if fallen := _FALLEN_POWER.fullmatch(text):
        return [text, f"{fallen[1]}^{fallen[2]}"]
    if " " in text or "'" in text:
        text = _SPACED_DECIMALS.sub(_closed_up, _SPACED_THOUSANDS.sub(_thousands, text))
        text = _SPACED_EXPONENT.sub("", text)
    if "," not in text or _LIST.fullmatch(text):
        return [text]
    first = _WITH_A_COMMA.sub(lambda found: _meanings(found[0])[0], text)
    last = _WITH_A_COMMA.sub(lambda found: _meanings(found[0])[-1], text)
    return [first] if first == last else [first, last]


def _closed_up(found: re.Match[str]) -> str:
    return found[0].replace(" ", "").replace("'", "")


def _thousands(found: re.Match[str]) -> str:
    above, below = found[0][-3:], found[1]
    mixed = below and not above.startswith("0") and int(above) < int(below)  # 2 113/400
    return found[0] if mixed else _closed_up(found)


def _meanings(numeral: str) -> list[str]:
    meanings = []
    if _THOUSANDS.fullmatch(numeral):
        meanings.append(numeral.replace(",", ""))
    if _DECIMAL_COMMA.fullmatch(numeral):
        meanings.append(numeral.replace(".", "").replace(",", "."))
    return meanings or [numeral]
