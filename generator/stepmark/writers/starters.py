"""Files to start from: commented assignments, and a roster of sample students."""

from stepmark.phrases import TEMPLATES, Language, known_language, phrases
from stepmark.tables import csv_bytes


def starter(kind: str, language: Language) -> bytes:
    english = phrases("samples", "en")["titles"][kind]
    title = phrases("samples", known_language(language))["titles"][kind]
    text = (TEMPLATES / "starters" / f"{kind}.toml").read_text(encoding="utf-8")
    text = text.replace(english, title).replace('language = "en"', f'language = "{language}"')
    return text.encode()


def sample_roster(size: int, language: Language) -> bytes:
    name = phrases("samples", language)["student"]
    rows = [[f"s{number:02}", name.format(number=number)] for number in range(1, size + 1)]
    return csv_bytes([["id", "name"], *rows])
