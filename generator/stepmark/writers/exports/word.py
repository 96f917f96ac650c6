"""A Word document that takes our Markdown and maths. Its looks are all in named styles."""

import re
from collections.abc import Mapping, Sequence
from functools import cache, partial
from html import escape
from io import BytesIO

from pypdfium2 import PdfDocument

from stepmark.errors import InputError
from stepmark.phrases import TEMPLATES
from stepmark.writers.exports.omml import omml
from stepmark.writers.typesetting import markup
from stepmark.writers.typesetting.wrapping import paper_rows
from stepmark.writers.views.lines import Line
from stepmark.writers.views.sheet import Header

try:
    from docx import Document
    from docx.oxml import parse_xml
    from docx.shared import Mm
except ModuleNotFoundError:
    raise InputError(
        "Word files need stepmark's optional extra 'docx'; run `pip install python-docx`"
    ) from None

_PAPER = {"a4": (210, 297), "letter": (215.9, 279.4)}
_TEXT_WIDTH = 166
"""In millimetres. The styles' tab stops are set for it."""
_NOT_IN_XML = re.compile(r"[\x00-\x1f\ufffe\uffff]")
_NAMESPACES = (
    'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
    'xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math"'
)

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
    cells = [re.sub(r"<(?!w:tc>).*?>", "", row).split("<w:tc>")[1:] for row in rows.split("<w:tr>")]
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
        self._body: list[str | bytes] = []
        """Paragraphs and tables as XML, and pictures as PNG."""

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
            pages[0].render(scale=3).to_pil().save(png := BytesIO(), "png")
        self._body.append(png.getvalue())

    def saved(self) -> bytes:
        document = Document(BytesIO(_empty(self._header.paper)))
        end = document.element.body[-1]
        for part in self._body:
            if isinstance(part, bytes):
                document.add_picture(BytesIO(part), width=Mm(160))
                continue
            for element in parse_xml(
                f"<w:body {_NAMESPACES}>{part.replace(_START + _END, '')}</w:body>"
            ):
                end.addprevious(element)
        foot = f"{self._header.student} · {self._header.code}"
        document.sections[0].footer.paragraphs[0].text = _NOT_IN_XML.sub(" ", foot)
        document.save(content := BytesIO())
        return content.getvalue()


def _phrase(markdown: str) -> str:
    return markup.convert(markdown, _TARGET, inline=True)


@cache
def _empty(paper: str) -> bytes:
    """The library's blank document, with our styles and paper."""
    document = Document()
    document.styles.element[:] = parse_xml((TEMPLATES / "docx" / "styles.xml").read_bytes())
    document.core_properties.author = document.core_properties.comments = ""
    section, (width, height) = document.sections[0], _PAPER[paper]
    section.page_width, section.page_height = Mm(width), Mm(height)
    section.left_margin = section.right_margin = Mm((width - _TEXT_WIDTH) / 2)
    section.top_margin = section.bottom_margin = Mm(22)
    document.save(content := BytesIO())
    return content.getvalue()
