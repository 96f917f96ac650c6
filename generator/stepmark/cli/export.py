from pathlib import Path

import click

import stepmark
from stepmark.cli.terminal import FOLDER, progress


@click.command("export")
@click.argument("folder", metavar="DIR", type=FOLDER)
@click.option(
    "--to", metavar="FORMAT", required=True, help="moodle, canvas, gradescope, docx or latex."
)
@click.option(
    "--out", type=click.Path(path_type=Path), help="Where, if not in DIR/answer_keys/exports."
)
def command(folder: Path, to: str, out: Path | None) -> None:
    """Write the assignment for an LMS, an autograder or an editor."""
    done = stepmark.export(folder, to.lower(), out, progress=progress)
    click.echo(f"For you only: {done.path}")
    for note in done.notes:
        click.echo(note)
