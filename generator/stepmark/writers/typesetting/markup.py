"""Markdown with `$…$` and `$$…$$` maths, written in another format.

A format is a `Target`: a function for the prose, and one for each piece of maths.
"""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from html import escape

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode

from stepmark.writers.typesetting.maths import typst_maths
from stepmark.writers.typesetting.wrapping import mathml_in_prose

# No raw HTML, links or images: text stays text, and a page needs no network.
_PARSER = MarkdownIt("zero", {"typographer": True}).enable(
    [
        *("backticks", "blockquote", "emphasis", "escape", "fence", "heading"),
        *("list", "newline", "smartquotes", "table"),
    ]
)
_MATHS_OR_LITERAL = re.compile(
    r"\\.|`[^`]*`|\$\$(?P<display>.+?)\$\$|\$(?P<inline>(?:[^$\\]|\\.)+)\$|(?P<stray>\ufdd0)",
    re.DOTALL,
)
# Unicode keeps U+FDD0 for a program's own use, so no real text holds it.
_HOLE = re.compile(r"\ufdd0(\d+)\ufdd0")
_HOLE_AND_STOP = re.compile(r"\ufdd0\d+\ufdd0[.,;:?)、，。；：？）]")
_BREAK_IN_CHINESE = re.compile(
    r"(?<=[\u3000-\u9fff\uff00-\uffef])\n(?=[\u3000-\u9fff\uff00-\uffef])"
)


@dataclass(frozen=True, eq=False)
class Target:
    prose: Callable[[Sequence[Token]], str]
    maths: Callable[[str, bool], str]
    """Takes LaTeX, and whether it is displayed on a line of its own."""


@lru_cache(maxsize=4096)
def convert(markdown: str, target: Target, inline: bool = False) -> str:
    """`markdown` in the target's format; if `inline`, as a phrase with no paragraph round it."""
    pieces: list[str] = []

    def lifted(match: re.Match[str]) -> str:
        if match.lastgroup is None:
            return match[0]
        if match.lastgroup == "stray":
            return ""
        pieces.append(target.maths(match[match.lastgroup].strip(), match.lastgroup == "display"))
        return f"\ufdd0{len(pieces) - 1}\ufdd0"

    # Sheets differ in their numbers alone, so with the maths lifted out the prose is parsed once.
    prose = _prose(_MATHS_OR_LITERAL.sub(lifted, markdown), target, inline)
    return _HOLE.sub(lambda hole: pieces[int(hole[1])], prose)


@lru_cache(maxsize=4096)
def _prose(markdown: str, target: Target, inline: bool) -> str:
    parse = _PARSER.parseInline if inline else _PARSER.parse
    return target.prose(parse(_BREAK_IN_CHINESE.sub("", markdown))).strip()


def html_prose(tokens: Sequence[Token]) -> str:
    return str(_PARSER.renderer.render(tokens, _PARSER.options, {}))


def _unbroken_html(tokens: Sequence[Token]) -> str:
    # Browsers would start a line with the full stop that follows a formula.
    return _HOLE_AND_STOP.sub(r'<span class="unbroken">\g<0></span>', html_prose(tokens))


def patterned(
    patterns: Mapping[str, str], text: Callable[[str], str], tokens: Sequence[Token]
) -> str:
    """Prose in a format that has a `str.format` pattern for each kind of node.

    A pattern may use `{body}`, a table's `{columns}` and a heading's `{level}`. A kind that has
    none is just its body. `text` makes plain text safe in the format.
    """

    def joined(nodes: Iterable[SyntaxTreeNode]) -> str:
        return "".join(map(written, nodes))

    def written(node: SyntaxTreeNode) -> str:
        return patterns.get(node.type, "{body}").format(
            body=joined(node.children) if node.children else text(node.content),
            columns=len(node[0][0].children) if node.type == "table" else 0,
            level=node.tag[1:],
        )

    return joined(SyntaxTreeNode(tokens).children)


_TYPST_SPECIAL = re.compile(r"""[\\#$*_`@<\[\]~/=+\-"']|(?<=[\d.])\.""")
_TYPST_PATTERNS = {
    "paragraph": "{body}\n\n",
    "softbreak": " ",
    "hardbreak": "\\\n",
    "em": "#emph[{body}];",
    "strong": "#strong[{body}];",
    "code_inline": "#typed[{body}];",
    "fence": "#block(typed[{body}])\n\n",
    "heading": "#heading(level: {level})[{body}]\n\n",
    "blockquote": "#quote(block: true)[{body}]\n\n",
    "bullet_list": "#list({body})\n\n",
    "ordered_list": "#enum({body})\n\n",
    "list_item": "[{body}],",
    "table": "#ruled({columns}, {body})\n\n",
    "th": "[{body}],",
    "td": "[{body}],",
}

HTML = Target(_unbroken_html, mathml_in_prose)
MATHJAX = Target(
    html_prose, lambda latex, display: escape(rf"\[{latex}\]" if display else rf"\({latex}\)")
)
"""HTML for a system that sets the maths itself, as Anki and an LMS do."""
TYPST = Target(
    partial(patterned, _TYPST_PATTERNS, partial(_TYPST_SPECIAL.sub, r"\\\g<0>")), typst_maths
)
"""Markup for a document that imports `preamble.typ`."""
