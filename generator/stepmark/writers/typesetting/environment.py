"""Jinja for each format. In all of them, a value is text unless a filter has made it markup.

| filter    | takes                                   |
|-----------|-----------------------------------------|
| `prose`   | Markdown paragraphs                     |
| `inline`  | a Markdown phrase                       |
| `maths`   | LaTeX                                   |
| `working` | the LaTeX parts of a line that may wrap |

In Typst each value is one expression: write `#{{ name }}` in markup and `f({{ name }})` in code.
"""

from collections.abc import Callable, Hashable, Sequence
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined, TemplateError
from markupsafe import Markup

from stepmark.errors import AuthorError
from stepmark.phrases import TEMPLATES, phrases
from stepmark.writers.typesetting.markup import HTML, TYPST, Target, convert
from stepmark.writers.typesetting.maths import typst_string
from stepmark.writers.typesetting.wrapping import mathml_line, typst_line


def render(template: str, templates: Path | None = None, /, **context: Any) -> str:
    """Fill a `.typ`, `.html` or `.svg` template.

    A file in the folder `templates`, if there is such a folder, overrides ours by name.
    """
    templates = templates if templates and templates.is_dir() else None
    environment = typst_environment if template.endswith(".typ") else html_environment
    try:
        return environment(templates).get_template(template).render(context)
    except TemplateError as error:
        if templates is None:
            raise
        line = f", line {error.lineno}" if hasattr(error, "lineno") else ""
        place = getattr(error, "filename", None) or templates / template
        raise AuthorError(f"{place}{line}: {error.message}") from error


@cache
def html_environment(templates: Path | None = None) -> Environment:
    return environment_for("html", HTML, mathml_line, templates)


@cache
def typst_environment(templates: Path | None = None) -> Environment:
    environment = environment_for("typst", TYPST, typst_line, templates, frame="[{}]")
    environment.finalize = _typst_value
    environment.globals["svg"] = partial(_svg, templates)
    return environment


def environment_for(
    format: str,
    target: Target,
    working: Callable[[Sequence[str]], str],
    templates: Path | None = None,
    frame: str = "{}",
) -> Environment:
    """Jinja for the templates in the folder `format`. What a filter writes goes inside `frame`."""

    def as_filter(write: Callable[..., str]) -> Callable[..., Markup]:
        return lru_cache(4096)(lambda source: Markup(frame.format(write(source))))

    theirs = [templates, templates / format] if templates else []
    environment = Environment(
        loader=FileSystemLoader([*theirs, TEMPLATES / format], encoding="utf-8-sig"),
        undefined=StrictUndefined,
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=templates is not None,
    )
    environment.filters.update(
        prose=as_filter(lambda text: convert(text, target)),
        inline=as_filter(lambda text: convert(text, target, inline=True)),
        maths=as_filter(lambda latex: target.maths(latex, False)),
        working=as_filter(working),
    )
    environment.globals.update(phrases=phrases, remembered=_remembered)
    return environment


@lru_cache(maxsize=1024)
def _remembered(macro: Callable[..., Markup], *arguments: Hashable) -> Markup:
    """Calls a macro, once only for what is the same on every sheet."""
    return macro(*arguments)


def _svg(templates: Path | None, macro: str, *arguments: Any) -> str:
    """What a macro of `figure.svg` draws. It is plain `str`, since to Typst it is only text."""
    drawn = getattr(html_environment(templates).get_template("figure.svg").module, macro)
    return str.__str__(drawn(*arguments))


def _typst_value(value: object) -> Markup:
    if isinstance(value, Markup):
        return value
    if value is None or isinstance(value, bool | int | float):
        return Markup(str(value).lower())
    return Markup(typst_string(str(value)))
