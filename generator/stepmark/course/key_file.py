"""Keeping the key on disk, and refusing one that has been damaged."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec

from stepmark.course.key import VERSION, Key, Question, Variant
from stepmark.errors import InputError
from stepmark.exercises.steps import faults, mistakes_of
from stepmark.folder import Folder, write_whole
from stepmark.notation.formula import FormulaError
from stepmark.notation.text import restored


class _Versioned(msgspec.Struct):
    version: int


def write_key(folder: Folder, key: Key) -> Path:
    return write_whole(folder.key, msgspec.json.format(msgspec.json.encode(key), indent=1) + b"\n")


def read_key(folder: Folder) -> Key:
    path = folder.key
    if not path.is_file():
        raise InputError(f"{path} is missing; name the folder that `stepmark generate` wrote")
    content = path.read_bytes().removeprefix(b"\xef\xbb\xbf")
    try:
        if (version := msgspec.json.decode(content, type=_Versioned).version) > VERSION:
            raise InputError(f"{path} has format version {version}; upgrade stepmark to open it")
        key = msgspec.json.decode(content, type=Key)
        fault = next(_faults(key), None)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        fault = str(error)
    if fault:
        raise InputError(
            f"{path} is damaged: {fault}. Restore it from a copy; or, if the assignment sets a "
            "seed, generate into a new folder from the same assignment and roster"
        )
    return key


def key_schema() -> dict[str, Any]:
    draft = "https://json-schema.org/draft/2020-12/schema"
    return {"$schema": draft, **msgspec.json.schema(Key)}


def _faults(key: Key) -> Iterator[str]:
    if len(key.sheet) < len(key.sheets) or len(key.question) < len(key.questions):
        yield "a student or a question is in it twice"
    for question in key.questions:
        givens = [*question.givens, *question.unknowns]
        for fault in faults(question.steps, givens):
            yield f"question {question.id}, {fault}"
        listed = set(mistakes_of(question.steps))
        described = [listed <= prose.mistakes.keys() for prose in question.prose.values()]
        if not (described and all(described) and set(question.lines) <= question.step.keys()):
            yield f"question {question.id} has lost some of its wording or lines"
    for sheet in key.sheets:
        for variant in sheet.questions:
            if fault := _fault_in(variant, key.question.get(variant.id)):
                yield f"student {sheet.student}, question {variant.id}: {fault}"


def _fault_in(variant: Variant, question: Question | None) -> str:
    if question is None:
        return "there is no such question"
    if variant.givens.keys() != question.givens or not question.expects(variant.answers.keys()):
        return "its givens or answers are not those of the question"
    try:
        for text in (
            *variant.givens.values(),
            *variant.answers.values(),
            *variant.options.values(),
        ):
            restored(text, question.unknowns)
    except FormulaError as error:
        return str(error)
    return ""


if __name__ == "__main__":
    schema = msgspec.json.format(msgspec.json.encode(key_schema()), indent=1)
    write_whole(Path("answer_keys", "key.schema.json"), schema + b"\n")
