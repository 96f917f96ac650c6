"""The XML of a quiz, and the HTML inside it, whose maths is left for MathJax."""

import re
from collections.abc import Sequence
from functools import cache
from html import escape
from typing import Any

from jinja2 import Environment
from markupsafe import Markup

from stepmark.writers.typesetting import markup
from stepmark.writers.typesetting.environment import environment_for

# What opens a box or a formula in an LMS. A word joiner after it keeps a user's text as text.
_OPENER = re.compile(r"[\[{\\$]")
_NOT_IN_XML = bytes(set(range(32)) - set(b"\t\n\r"))
# Canvas does not start MathJax for `\[`.
_HTML = markup.Target(
    markup.html_prose,
    lambda latex, display: escape(f"$${latex}$$" if display else rf"\({latex}\)", quote=False),
)


def inline(markdown: str) -> str:
    return markup.convert(markdown, _HTML, inline=True)


def xml(template: str, **context: Any) -> bytes:
    parts = _jinja().get_template(template).generate(context)
    return b"".join([part.encode().translate(None, _NOT_IN_XML) for part in parts])


@cache
def item_macros() -> Any:
    return _jinja().get_template("item.html").module


@cache
def _jinja() -> Environment:
    jinja = environment_for("quiz", _HTML, _working)
    jinja.filters.update(inert=_inert, cdata=_cdata)
    return jinja


def _working(parts: Sequence[str]) -> str:
    return " ".join([_HTML.maths(rf"\displaystyle {{}}{part}", False) for part in parts])


def _inert(text: str) -> str:
    return _OPENER.sub("\\g<0>\u2060", text)


def _cdata(html: str) -> Markup:
    return Markup(f"<![CDATA[{html.replace(']]>', ']]]]><![CDATA[>')}]]>")
