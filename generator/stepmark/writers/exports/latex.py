"""Sheets and solutions as LaTeX, each a file that XeLaTeX compiles by itself."""

import re
from collections.abc import Sequence
from functools import cache
from hashlib import sha256

from jinja2 import Environment
from markdown_it.token import Token
from markupsafe import Markup

from stepmark.course.key import Key
from stepmark.progress import Progress
from stepmark.writers.exports import Written
from stepmark.writers.exports.editable import NOTES, documents, pictures
from stepmark.writers.typesetting import markup
from stepmark.writers.typesetting.environment import environment_for
from stepmark.writers.typesetting.wrapping import paper_rows
from stepmark.writers.zips import Files

_CHINESE = re.compile(r"[\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef\U00020000-\U0003ffff]")
_ESCAPES = str.maketrans(
    {
        **dict.fromkeys(map(chr, [*range(32), 127]), " "),
        **{special: f"\\{special}" for special in "#$%&_{}"},
        # Braces keep these from being an option, a ligature or a star after a command.
        **{special: f"{{{special}}}" for special in "[]*"},
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        '"': r"\textquotedbl{}",
        "`": r"\textasciigrave{}",
    }
)
_LIGATURE = re.compile(r"([-'<>,])(?=\1)")
_PATTERNS = {
    "paragraph": "{body}\n\n",
    "softbreak": "\n",
    "hardbreak": "\\newline\n",
    "em": "\\emph{{{body}}}",
    "strong": "\\textbf{{{body}}}",
    "code_inline": "\\texttt{{{body}}}",
    "fence": "\\texttt{{{body}}}\n\n",
    "heading": "\\subsection*{{{body}}}\n",
    "blockquote": "\\begin{{quote}}\n{body}\\end{{quote}}\n",
    "bullet_list": "\\begin{{itemize}}\n{body}\\end{{itemize}}\n",
    "ordered_list": "\\begin{{enumerate}}\n{body}\\end{{enumerate}}\n",
    "list_item": "\\item {body}",
    "table": "\\begin{{ruled}}{{{columns}}}\n{body}\\end{{ruled}}\n\n",
    "thead": "{body}\\midrule\n",
    "tr": "{body}\\\\\n",
    "th": "{body} & ",
    "td": "{body} & ",
}


def write(key: Key, progress: Progress) -> Written:
    return Written(_files(key, progress), [*NOTES, "Compile each with xelatex."])


def _files(key: Key, progress: Progress) -> Files:
    jinja, written = _jinja(), set()
    for path, name, view in documents(key, progress):
        # Named by their content, since a student's id may be no file name to LaTeX.
        names = {}
        for number, picture in pictures(view):
            names[number] = f"pictures/{sha256(picture).hexdigest()[:12]}.pdf"
            if names[number] not in written:
                written.add(names[number])
                yield f"solutions/{names[number]}", picture
        body = jinja.get_template(f"{name}.tex").render({name: view, "pictures": names})
        document = jinja.get_template("document.tex").render(
            header=view.header, body=Markup(body), chinese=bool(_CHINESE.search(body))
        )
        yield f"{path}.tex", document


def _text(text: str) -> str:
    return _LIGATURE.sub(r"\1{}", text.translate(_ESCAPES))


def _prose(tokens: Sequence[Token]) -> str:
    return markup.patterned(_PATTERNS, _text, tokens).replace("& \\\\\n", "\\\\\n")


def _working(parts: Sequence[str]) -> str:
    return "\n".join(rf"$\displaystyle {{}}{row}$" for row in paper_rows(parts))


@cache
def _jinja() -> Environment:
    target = markup.Target(
        _prose, lambda latex, display: rf"\[{latex}\]" if display else f"${latex}$"
    )
    jinja = environment_for("latex", target, _working)
    jinja.filters["braced"] = lambda value: Markup(f"{{{_value(value)}}}")
    jinja.finalize = _value
    return jinja


def _value(value: object) -> Markup:
    return value if isinstance(value, Markup) else Markup(_text(str(value)))
