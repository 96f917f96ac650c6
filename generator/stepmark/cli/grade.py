from pathlib import Path

import click

import stepmark
from stepmark.cli.terminal import FOLDER, echo_json, json_option, progress


@click.command("grade")
@click.argument("directory", metavar="DIR", type=FOLDER)
@click.argument("answers", nargs=-1, type=click.Path(path_type=Path))
@json_option
def command(directory: Path, answers: tuple[Path, ...], as_json: bool) -> None:
    """Mark the answers, and write marks and feedback."""
    from stepmark.writers.marks import marks_json

    done = stepmark.grade(directory, answers, progress=progress)
    if as_json:
        echo_json(marks_json(done.results))
    else:
        click.echo(f"Marked: {len(done.results.students)}; results in {done.folder.results}")
