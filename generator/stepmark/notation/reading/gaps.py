"""What a gap between two things means: a product, a mixed number, a new entry or a new row."""

from stepmark.notation.reading.limits import check_level
from stepmark.notation.reading.tokens import LISTS, Token, mixed_number
from stepmark.notation.reading.unreadable import Unreadable
from stepmark.notation.values import Kind

# Once laid out, a bracket with all that it holds stands as one token of these types.
_GROUPS = ("group", "list")
_ENDS = {"NUMBER", "NAME", "_TRANSPOSE", *_GROUPS}
_STARTS = {"NUMBER", "NAME", "FUNCTION", *_GROUPS}
_SEPARATORS = {"_COMMA", "_SEMICOLON"}
_COMMA, _SEMICOLON = Token("_COMMA", ","), Token("_SEMICOLON", ";")


def laid_out(tokens: list[Token], kind: Kind) -> list[Token]:
    """`tokens` with every unwritten sign and separator put in."""
    levels: list[list[Token]] = [[]]
    for token in tokens:
        if token.type == "_OPEN":
            levels.append([token])
            check_level(len(levels) - 1)
        elif token.type != "_CLOSE":
            levels[-1].append(token)
        elif len(levels) > 1 and levels[-1][0].value + token.value in ("()", "[]", "{}"):
            opening, *inside = levels.pop()
            inside = _level(inside, kind)
            listed = any(part.type in ("list", *_SEPARATORS) for part in inside)
            whole = [opening, *_flat(inside), token]
            levels[-1].append(Token("list" if listed else "group", whole, opening.gap))
        else:
            raise Unreadable("brackets")
    if len(levels) > 1:
        raise Unreadable("brackets")
    outermost = _level(levels[0], kind)
    if kind not in LISTS and any(token.type in _SEPARATORS for token in outermost):
        raise Unreadable("two_answers")
    return _flat(outermost)


def _flat(tokens: list[Token]) -> list[Token]:
    return [
        part for token in tokens for part in (token.value if token.type in _GROUPS else [token])
    ]


def _level(tokens: list[Token], kind: Kind) -> list[Token]:
    """Lay out what stands directly inside one pair of brackets."""
    if len(tokens) < 2:
        return tokens
    if tokens[-1].type in _SEPARATORS:
        tokens = tokens[:-1]
    if kind is not Kind.EXPRESSION:
        tokens = _with_line_breaks(tokens)
    types = {token.type for token in tokens}
    spaced = kind in LISTS and "_COMMA" not in types
    if not spaced or (kind is Kind.VECTOR and "_SEMICOLON" in types):
        tokens = _with_mixed_numbers(tokens)
    result = tokens[:1]
    for place, token in enumerate(tokens[1:], 1):
        before = tokens[place - 1]
        if before.type in _ENDS:
            if token.type in _STARTS:
                result.append(_between(before, token, spaced))
            elif spaced and token.type == "SIGN" and token.gap and _leans_right(tokens, place):
                result.append(_COMMA)
        result.append(token)
    return result


def _between(before: Token, after: Token, spaced: bool) -> Token:
    if after.type == "list":
        # Points follow one another, but a number before a matrix multiplies it.
        return _COMMA if before.type in ("list", "_TRANSPOSE") else Token("TIMES", " ")
    if spaced and after.gap:
        return _COMMA
    if before.type == after.type == "NUMBER":
        raise Unreadable("side_by_side" if after.gap else "malformed_number")
    return Token("TIMES", " " if after.gap else "")


def _leans_right(tokens: list[Token], place: int) -> bool:
    """Whether a sign touches what follows it: [1 -2] has two entries, and [1 - 2] has one."""
    return place + 1 < len(tokens) and not tokens[place + 1].gap


def _with_line_breaks(tokens: list[Token]) -> list[Token]:
    result = tokens[:1]
    for token in tokens[1:]:
        if "\n" in token.gap and token.type in (*_STARTS, "SIGN"):
            if result[-1].type == "_COMMA":
                result[-1] = _SEMICOLON
            elif result[-1].type in _ENDS:
                result.append(_SEMICOLON)
        result.append(token)
    return result


def _with_mixed_numbers(tokens: list[Token]) -> list[Token]:
    result: list[Token] = []
    for place, token in enumerate(tokens):
        result.append(token)
        if len(result) < 4 or not (result[-3].gap and result[-2].value == "/"):
            continue
        whole, above, _, below = result[-4:]
        # In x^2 1/2 and 1/2 1/3, the first integer belongs to what comes before it.
        neighbours = [other.value for other in result[-5:-4] + tokens[place + 1 : place + 2]]
        taken = (
            "^" in neighbours or "**" in neighbours or (len(result) > 4 and neighbours[0] == "/")
        )
        parts = (whole, above, below)
        if not taken and all(p.type == "NUMBER" and p.value.digits.isdigit() for p in parts):
            result[-4:] = [whole._replace(value=mixed_number(*(p.value.digits for p in parts)))]
    return result
