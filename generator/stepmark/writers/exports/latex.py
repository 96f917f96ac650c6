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
from stepmark.writers.exports.editable import NOTES, Documents, class_files
from stepmark.writers.typesetting import markup
from stepmark.writers.typesetting.environment import environment_for
from stepmark.writers.typesetting.wrapping import paper_rows
from stepmark.writers.views.sheet import SheetView
from stepmark.writers.views.solution import SolutionView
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
    files = _once_each(class_files(key, _files, progress))
    return Written(files, [*NOTES, "Compile each with xelatex."])


def _files(student: Documents) -> Files:
    yield f"sheets/{student.stem}.tex", _document("sheet", student.sheet)
    names = {}
    for number, picture in student.pictures.items():
        # Named by their content, since a student's id may be no file name to LaTeX.
        names[number] = f"pictures/{sha256(picture).hexdigest()[:12]}.pdf"
        yield f"solutions/{names[number]}", picture
    yield f"solutions/{student.stem}.tex", _document("solution", student.solution, pictures=names)


def _once_each(files: Files) -> Files:
    """Students who have the same version have the same pictures."""
    seen = set()
    for name, content in files:
        if name not in seen:
            seen.add(name)
            yield name, content


def _document(name: str, view: SheetView | SolutionView, **context: object) -> str:
    template = _jinja().get_template
    body = template(f"{name}.tex").render({name: view, **context})
    return template("document.tex").render(
        header=view.header, body=Markup(body), chinese=bool(_CHINESE.search(body))
    )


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
