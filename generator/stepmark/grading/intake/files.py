"""Collecting from any mix of files, folders and zips."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from stepmark.course.key import Key
from stepmark.errors import InputError
from stepmark.grading.intake.bundles import File, in_folder, in_zip, is_zip
from stepmark.grading.intake.clerk import Clerk
from stepmark.grading.intake.lms import uploader_of
from stepmark.grading.intake.sources import read_file
from stepmark.grading.intake.upload import Found, Uploader
from stepmark.grading.messages import printable
from stepmark.grading.submission import Problem, Submission
from stepmark.tables.limits import read_bytes


def collect(key: Key, paths: Sequence[Path]) -> tuple[list[Submission], list[Problem]]:
    """Every submission in `paths`, in their order, and all that needs the teacher.

    A path that does not exist is an InputError, and so is having no usable path at all.
    """
    for path in paths:
        if not path.exists():
            raise InputError(f"{path}: no such file or folder; check the path")
    clerk = Clerk(key)
    found: list[Found] = []
    refusals = []
    unique = {path.resolve(): path for path in paths}.values()
    names = Counter(path.name for path in unique)
    for path in unique:
        # Two downloads may share a name, and messages must tell them apart.
        name = path.name if names[path.name] == 1 and path.name else path.as_posix()
        try:
            found += _read_path(clerk, path, printable(name))
        except InputError as error:
            refusals.append(str(error))
            found.append(Problem(str(error)))
    if refusals and len(refusals) == len(unique):
        raise InputError("\n".join(refusals))
    submissions = [item for item in found if isinstance(item, Submission)]
    return submissions, [item for item in found if isinstance(item, Problem)]


def _read_path(clerk: Clerk, path: Path, name: str) -> list[Found]:
    if path.is_dir():
        return _read_bundle(clerk, in_folder(path, name), name)
    if is_zip(name):
        return _read_bundle(clerk, in_zip(path, name), name)
    uploader = uploader_of(path.as_posix(), clerk.register, zipped=False)
    return read_file(clerk, read_bytes(path), name, uploader)


def _read_bundle(clerk: Clerk, files: Iterable[File], name: str) -> list[Found]:
    found: list[tuple[Uploader, Found]] = []
    for file in files:
        uploader = uploader_of(file.name, clerk.register, file.zipped)
        try:
            items = read_file(clerk, file.read(), file.name, uploader)
        except InputError as error:
            items = [Problem(str(error), uploader.student)]
        found += [(uploader, item) for item in items]
    if not found:
        raise InputError(f"{name}: holds no files of answers; check the path")
    return list(_vetted(found))


def _vetted(found: list[tuple[Uploader, Found]]) -> Iterator[Found]:
    """Where the roster cannot tell who uploaded what, no one's file may displace another's."""
    accounts = defaultdict(set)
    for uploader, item in found:
        if uploader and isinstance(item, Submission):
            accounts[item.student].add(uploader.account)
    for uploader, item in found:
        if not uploader or isinstance(item, Problem):
            yield item
        elif len(accounts[item.student]) > 1 and uploader.student != item.student:
            why = f"someone else also handed in answers as {item.student}"
            remedy = "grade the right file by itself under a plain name"
            yield Problem(f"{item.source}: {why}; {remedy}", item.student)
        else:
            yield item
            if uploader.late:
                yield Problem(f"{item.source}: Canvas marks it as late", item.student)
