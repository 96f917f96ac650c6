"""A Word document that takes our Markdown and maths. Its looks are all in named styles."""

import re
from collections.abc import Mapping, Sequence
from functools import cache, partial
from html import escape
from io import BytesIO

from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template
from pypdfium2 import PdfDocument

from stepmark.phrases import TEMPLATES
from stepmark.writers.exports.omml import omml
from stepmark.writers.typesetting import markup
from stepmark.writers.typesetting.wrapping import paper_rows
from stepmark.writers.views.lines import Line
from stepmark.writers.views.sheet import Header
from stepmark.writers.zips import zipped

_PARTS = ("styles", "numbering", "settings", "footer")
"""Each is a template, and in the package it is named for its kind."""
_TEMPLATE_OF = {
    "[Content_Types].xml": "content-types.xml",
    "_rels/.rels": "package.rels",
    "word/_rels/document.xml.rels": "document.rels",
    **{f"word/{part}.xml": f"{part}.xml" for part in ("document", *_PARTS)},
}
_TAG = re.compile(r"<(?!w:tc>)[^>]*>")
"""Any but the one that starts a cell."""
_NOT_IN_XML = re.compile(r"[\x00-\x1f\ufffe\uffff]")

# Prose is written inside a run, so whatever is not plain text ends that run and starts another.
_START, _END = '<w:r><w:t xml:space="preserve">', "</w:t></w:r>"
_STYLE = "<style>"
"""Stands for the style of the paragraphs that Markdown leaves plain."""


def _paragraph(body: str, style: str = _STYLE) -> str:
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/></w:pPr>{_START}{body}{_END}</w:p>'


def _styled(body: str, style: str) -> str:
    start = _START.replace("<w:r>", f'<w:r><w:rPr><w:rStyle w:val="{style}"/></w:rPr>')
    return f"{_END}{start}{body}{_END}{_START}"


def _table(rows: str) -> str:
    look = '<w:tblStyle w:val="Ruled"/><w:tblW w:w="0" w:type="auto"/><w:jc w:val="center"/>'
    # Word fits columns to what they hold, but LibreOffice needs to be told.
    cells = [_TAG.sub("", row).split("<w:tc>")[1:] for row in rows.split("<w:tr>")]
    longest = (max(map(len, column)) for column in zip(*cells[1:], strict=True))
    columns = "".join(f'<w:gridCol w:w="{700 + 130 * length}"/>' for length in longest)
    grid = f"<w:tblPr>{look}</w:tblPr><w:tblGrid>{columns}</w:tblGrid>"
    return f"<w:tbl>{grid}{rows}</w:tbl>{_paragraph('', 'Gap')}"


def _text(text: str) -> str:
    return escape(_NOT_IN_XML.sub(" ", text))


def _maths(latex: str, display: bool) -> str:
    return _END + (_displayed(latex, "center") if display else omml(latex)) + _START


def _displayed(latex: str, side: str) -> str:
    placed = f'<m:oMathParaPr><m:jc m:val="{side}"/></m:oMathParaPr>'
    return f"<m:oMathPara>{placed}{omml(latex)}</m:oMathPara>"


_TAB = f"{_END}<w:r><w:tab/></w:r>{_START}"
_CELL = f'<w:tc><w:tcPr><w:vAlign w:val="center"/></w:tcPr>{_paragraph("{body}", "Cell")}</w:tc>'
_PATTERNS = {
    "paragraph": _paragraph("{body}"),
    "softbreak": " ",
    "hardbreak": f"{_END}<w:r><w:br/></w:r>{_START}",
    "em": _styled("{body}", "Emphasis"),
    "strong": _styled("{body}", "Strong"),
    "code_inline": _styled("{body}", "Typed"),
    "fence": _paragraph(_styled("{body}", "Typed")),
    "heading": _paragraph("{body}", "Heading2"),
    "list_item": "<item>{body}",
    "table": "<table>{body}</table>",
    "tr": "<w:tr>{body}</w:tr>",
    "th": _CELL,
    "td": _CELL,
}
_TARGET = markup.Target(partial(markup.patterned, _PATTERNS, _text), _maths)


class Word:
    def __init__(self, header: Header) -> None:
        self._header = header
        self._body: list[str] = []
        self._pictures: list[bytes] = []

    def plain(self, text: str, style: str = "Normal") -> None:
        self._body.append(_paragraph(_text(text), style))

    def prose(self, markdown: str, style: str = "Normal") -> None:
        body = markup.convert(markdown, _TARGET)
        body = re.sub(r"<table>(.*?)</table>", lambda found: _table(found[1]), body)
        body = re.sub(rf"<item>(.*?){_STYLE}", r"\1ListBullet", body).replace("<item>", "")
        self._body.append(body.replace(_STYLE, style))

    def labelled(self, label: str, markdown: str, marks: str = "", style: str = "Labelled") -> None:
        """A label in the margin, and marks at the right. Any further paragraphs follow."""
        first, _, rest = markdown.strip().partition("\n\n")
        lead = _styled(_text(label), "Strong") + _TAB if style == "Labelled" else ""
        tail = _TAB + _styled(_text(marks), "Faint") if marks else ""
        self._body.append(_paragraph(lead + _phrase(first) + tail, style))
        self.prose(rest, "Step")

    def fields(self, values: Mapping[str, str]) -> None:
        pairs = (_styled(_text(name), "Faint") + "\u2002" + _text(values[name]) for name in values)
        self._body.append(_paragraph("\u2003\u2003".join(pairs), "Fields"))

    def answer_line(self, markdown: str) -> None:
        self._body.append(_paragraph(_TAB + _phrase(markdown) + " " + _TAB, "Answer"))

    def working(self, line: Line) -> None:
        for row in paper_rows(line):
            self._body.append(_paragraph(_END + _displayed(row, "left") + _START, "Last"))

    def table(self, rows: Sequence[Sequence[str]]) -> None:
        cells = ("".join(_CELL.format(body=_phrase(cell)) for cell in row) for row in rows)
        self._body.append(_table("".join(f"<w:tr>{row}</w:tr>" for row in cells)))

    def page_break(self) -> None:
        self._body.append('<w:p><w:r><w:br w:type="page"/></w:r></w:p>')

    def picture(self, pdf: bytes) -> None:
        with PdfDocument(pdf) as pages:
            image = pages[0].render(scale=3, rev_byteorder=True, prefer_bgrx=True).to_pil()
        # At this quality it looks the same as a PNG, which takes seven times as long to make.
        image.save(jpeg := BytesIO(), "jpeg", quality=92, subsampling=0)
        self._pictures.append(jpeg.getvalue())
        number, aspect = len(self._pictures), image.height / image.width
        self._body.append(_template("picture.xml").render(number=number, aspect=aspect))

    def saved(self) -> bytes:
        """The `.docx` file: a zip of XML parts and pictures (ECMA-376 part 2)."""
        header = self._header
        context = {
            "body": "".join(self._body).replace(_START + _END, ""),
            "footer": _paragraph(_text(f"{header.student} · {header.code}"), "Footer"),
            "paper": header.paper,
            "parts": _PARTS,
            "pictures": self._pictures,
        }
        parts = [(path, _template(name).render(context)) for path, name in _TEMPLATE_OF.items()]
        media = [(f"word/media/picture{n}.jpeg", jpeg) for n, jpeg in enumerate(self._pictures, 1)]
        return zipped([*parts, *media], quickly=True)


def _phrase(markdown: str) -> str:
    return markup.convert(markdown, _TARGET, inline=True)


@cache
def _template(name: str) -> Template:
    loader = FileSystemLoader(TEMPLATES / "docx")
    jinja = Environment(loader=loader, undefined=StrictUndefined, autoescape=True, trim_blocks=True)
    return jinja.get_template(name)
