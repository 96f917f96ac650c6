"""Exact, personal exercise sheets, marked with follow-through.

Each name is imported when it is first used, so that a command loads only what it needs.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from stepmark.errors import AuthorError as AuthorError
    from stepmark.errors import InputError as InputError
    from stepmark.jobs.check_answer import check_answer as check_answer
    from stepmark.jobs.generate import generate as generate

_HOMES = {
    "AuthorError": "errors",
    "InputError": "errors",
    "check_answer": "jobs.check_answer",
    "generate": "jobs.generate",
    "init": "jobs.init",
    "list_exercises": "jobs.list_exercises",
    "solve": "jobs.solve",
    "grade": "jobs.grade",
    "regrade": "jobs.regrade",
    "cards": "jobs.cards",
    "guide": "jobs.guide",
    "fit": "jobs.fit",
    "export": "jobs.export",
    "check": "jobs.check",
    "demo": "jobs.demo",
    "serve": "web.serve",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'stepmark' has no attribute '{name}'")
    globals()[name] = getattr(import_module(f"stepmark.{_HOMES[name]}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return __all__
