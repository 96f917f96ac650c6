"""What can go wrong, sorted by who has to act. Anything else is a bug and keeps its traceback."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches


class InputError(Exception):
    """Input that cannot be used. The message gives the place and the remedy."""


class AuthorError(InputError):
    """A fault in an exercise. The message names the exercise, the step and the seed."""


@contextmanager
def at(place: object) -> Iterator[None]:
    """Put `place` in front of the message of any `InputError` that is raised inside."""
    try:
        yield
    except InputError as error:
        error.args = (f"{place}: {error}",)
        raise


def unknown(what: str, name: str, known: Iterable[str]) -> str:
    """Say that `name` is not a known `what`, and suggest what may have been meant."""
    choices = list(known)
    if close := get_close_matches(name.lower(), choices, n=1):
        return f"unknown {what} '{name}'; did you mean '{close[0]}'?"
    listed = ", ".join(choices[:25]) + (", …" if choices[25:] else "")
    return f"unknown {what} '{name}'; the choices are: {listed or 'none'}"
