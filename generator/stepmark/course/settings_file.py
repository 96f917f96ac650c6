"""Reading a TOML file that a teacher wrote, and saying in their terms what is wrong with it."""

import re
import tomllib
from fractions import Fraction
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from msgspec import Struct

from stepmark.errors import InputError, unknown
from stepmark.tables.encoding import encoding_of

MAX_SETTINGS_BYTES = 1_000_000

_Model = TypeVar("_Model", bound=Struct)
_PLAIN_TYPES = {
    "str": "text",
    "int": "a whole number",
    "bool": "true or false",
    "array": "a list",
    "object": "a table",
}


def read_toml(path: Path) -> dict[str, Any]:
    """Decimals stay text, so that 0.1 is a tenth."""
    if path.stat().st_size > MAX_SETTINGS_BYTES:
        raise InputError(f"{path}: over {MAX_SETTINGS_BYTES:,} bytes, which no settings file needs")
    try:
        content = path.read_bytes()
        text = content.decode(encoding_of(content) or "utf-8")
        return tomllib.loads(text, parse_float=lambda digits: digits.replace("_", ""))
    except (ValueError, RecursionError) as error:
        advice = 'write each setting as name = value, with text in straight quotes ("…")'
        raise InputError(f"{path}: {error}; {advice}") from None


def share(written: Any) -> Any:
    """A number of marks as exact text. Anything else is left for validation to refuse."""
    if isinstance(written, dict):
        return {name: share(part) for name, part in written.items()}
    if re.fullmatch(r"-?[0-9]{1,12}(\.[0-9]{1,12}|/[1-9][0-9]{0,11})?", str(written)):
        return str(Fraction(written))
    return written


def validated(table: dict[str, Any], model: type[_Model]) -> _Model:
    try:
        return msgspec.convert(table, model)
    except msgspec.ValidationError as error:
        raise InputError(_explained(error, model)) from None


def _explained(error: msgspec.ValidationError, model: type[Struct]) -> str:
    """The library's complaint, with the place and the remedy in a teacher's terms."""
    complaint, _, at = str(error).partition(" - at `$")
    kind: Any = msgspec.inspect.type_info(model)
    place = []
    for name, index in re.findall(r"\.(\w+)(?:\[(\d+)\])?", at):
        place.append(f"{name} {int(index) + 1}" if index else name)
        kind = next(part.type for part in kind.fields if part.name == name)
        kind = getattr(kind, "types", [kind])[0]
        kind = getattr(kind, "item_type", kind)
    if found := re.fullmatch(r"Object contains unknown field `(.*)`", complaint, re.DOTALL):
        complaint = unknown("setting", found[1], [part.name for part in kind.fields])
    elif found := re.fullmatch(r"Invalid enum value '(.*)'", complaint, re.DOTALL):
        complaint = unknown("value", found[1], map(str, kind.values))
    elif found := re.fullmatch(r"Object missing required field `(.*)`", complaint):
        line = "a [[question]] section" if found[1] == "question" else f"{found[1]} = …"
        complaint = f"'{found[1]}' is missing; add {line}"
    elif "matching regex" in complaint and place[-1] == "id":
        complaint = "an id is a letter, then up to 39 letters, digits, - or _"
    elif "matching regex" in complaint:
        complaint = 'write a number that is not negative, such as 2, 0.5 or "1/3"'
    else:
        complaint = complaint[0].lower() + complaint[1:].replace(" | null", "")
        for word, plainly in _PLAIN_TYPES.items():
            complaint = re.sub(rf"\b{word}\b", plainly, complaint.replace("`", ""))
    return f"{', '.join(place)}: {complaint}" if place else complaint
