"""The refusal to read an answer."""

from stepmark.phrases import Language, phrases


class Unreadable(Exception):
    """Text with no reading, or with several. `cause` names its phrase, and `detail` fills it."""

    def __init__(self, cause: str, detail: object = "") -> None:
        super().__init__(cause, detail)
        self.cause = cause
        self.detail = detail

    def __str__(self) -> str:
        return self.reason("en")

    @property
    def date(self) -> bool:
        """Whether a spreadsheet seems to have turned the answer into a date."""
        return self.cause == "date"

    def reason(self, language: Language) -> str:
        """What is wrong and what to try, said to the student."""
        wording = phrases("reading", language)
        detail = wording["or"].join(self.detail) if isinstance(self.detail, tuple) else self.detail
        return str(wording[self.cause].format(detail))
