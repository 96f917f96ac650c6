"""What runs inside Gradescope: one student's upload in, `results.json` out."""

import json
from collections.abc import Iterator
from datetime import datetime
from fractions import Fraction
from pathlib import Path
from typing import Any

from stepmark.course.key import Key, Sheet
from stepmark.course.key_file import read_key
from stepmark.course.marking import mark_sheet
from stepmark.errors import InputError
from stepmark.folder import Folder, write_whole
from stepmark.grading.intake.bundles import in_folder
from stepmark.grading.intake.clerk import Clerk
from stepmark.grading.intake.identity import Claim, identify
from stepmark.grading.intake.sources import read_file
from stepmark.grading.intake.upload import NOBODY, Found, Uploader
from stepmark.grading.marks.counting import counted
from stepmark.grading.record.history import Received
from stepmark.grading.submission import Problem, Submission
from stepmark.marking.verdict import Status
from stepmark.phrases import Language, phrases

Json = dict[str, Any]


def run(root: Path) -> None:
    """Grade the submission in `root`, which has the layout of Gradescope's /autograder."""
    key = read_key(Folder(root / "source"))
    users = json.loads((root / "submission_metadata.json").read_bytes())["users"]
    results = _results(Clerk(key), users, root / "submission")
    write_whole(root / "results" / "results.json", json.dumps(results))


def _results(clerk: Clerk, users: list[Json], folder: Path) -> Json:
    key = clerk.key
    if len(users) > 1:
        return _refused(key.language, "group")
    # An instructor's trial run has no user.
    uploader = _uploader(clerk, users[0]) if users else NOBODY
    # Only sheets that were issued to nobody in particular are taken on the file's own word.
    if uploader and not uploader.student and any(s.name or s.email for s in key.sheets):
        return _refused(key.language, "unknown")
    found = list(_read(clerk, folder, uploader))
    problems = [item.message for item in found if isinstance(item, Problem)]
    submissions = [item for item in found if isinstance(item, Submission)]
    if not submissions:
        language = key.language_of(uploader.sheets[0]) if uploader.sheets else key.language
        return _refused(language, "nothing", *problems)
    latest = max(reversed(submissions), key=lambda one: one.time or datetime.min)
    sheet = key.sheet[latest.student]
    own = [Received(one, run=1) for one in submissions if one.student == sheet.student]
    work = counted(key, sheet, own)
    if work.last is None:
        return _refused(key.language_of(sheet), "nothing", *problems)
    return _marked(key, work.answered(sheet), work.answers, work.last.source, problems)


def _uploader(clerk: Clerk, user: Json) -> Uploader:
    register, name = clerk.register, user.get("name") or ""
    claim = Claim([str(user.get("sid") or "")], [user.get("email") or ""])
    sheet, _ = identify(register, claim, "", NOBODY)
    if sheet is None and user.get("sid"):
        sheet, _ = identify(register, Claim((), claim.accounts), "", NOBODY)
    sheets = [sheet] if sheet else register.named(name)
    return Uploader(f"gradescope {user.get('id')}", name, tuple(sheets))


def _read(clerk: Clerk, folder: Path, uploader: Uploader) -> Iterator[Found]:
    for file in in_folder(folder, "submission"):
        try:
            yield from read_file(clerk, file.read(), file.name, uploader)
        except InputError as error:
            yield Problem(str(error))


def _marked(
    key: Key, sheet: Sheet, answers: dict[str, str], source: str, problems: list[str]
) -> Json:
    say = phrases("quiz", key.language_of(sheet))["gradescope"]
    verdicts = mark_sheet(key, sheet, answers)
    marked = [(blank, verdicts[blank.id]) for blank in key.blanks(sheet)]
    done = sum(verdict.status is not Status.BLANK for _, verdict in marked)
    receipt = [say["read"].format(source=source, done=done, total=len(marked))]
    receipt += [
        say["unreadable"].format(label=blank.label, reason=verdict.reason)
        for blank, verdict in marked
        if verdict.status is Status.UNREADABLE
    ]
    tests = [
        {
            "name": blank.label,
            "score": float(blank.marks * verdict.credit),
            "max_score": float(blank.marks),
            "output": f"{say['typed'].format(typed=verdict.typed[:200])}\n{verdict.reason}",
            "output_format": "text",
            # Students can upload again and again, so even "correct" would give the key away.
            "visibility": "after_published",
        }
        for blank, verdict in marked
    ]
    score = sum((blank.marks * verdict.credit for blank, verdict in marked), Fraction())
    return _report(score, say["receipt"], receipt + problems, len(receipt) == 1, tests)


def _refused(language: Language, why: str, *problems: str) -> Json:
    say = phrases("quiz", language)["gradescope"]
    return _report(Fraction(), say["receipt"], [say[why], *problems], False, [])


def _report(score: Fraction, name: str, lines: list[str], read: bool, tests: list[Json]) -> Json:
    receipt = {
        "name": name,
        "status": "passed" if read else "failed",
        "output": "\n".join(lines),
        "output_format": "text",
        "visibility": "visible",
    }
    return {
        "score": float(score),
        "visibility": "after_published",
        "stdout_visibility": "hidden",
        "tests": [receipt, *tests],
    }


if __name__ == "__main__":
    run(Path.cwd())
