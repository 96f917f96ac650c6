from pathlib import Path

import click

import stepmark
from stepmark.cli.terminal import exercises_option, progress

_FAULTS_SHOWN = 5


@click.command("check")
@click.argument("names", nargs=-1, metavar="[EXERCISE]...")
@click.option("--seeds", default=20, show_default=True, help="Variants at each level.")
@exercises_option
def command(names: tuple[str, ...], seeds: int, exercises: Path | None) -> None:
    """Certify exercises on many variants."""
    checked = stepmark.check(names, seeds=seeds, exercises=exercises, progress=progress)
    for row in checked:
        verdict = f"{len(row.faults)} faults" if row.faults else "ok"
        hidden = f"; hides {', '.join(row.hidden)}" if row.hidden else ""
        found = f"{row.distinct} distinct variants in {row.seeds} seeds"
        click.echo(f"{row.exercise:<18} {row.level:<9} {verdict}: {found}{hidden}")
        for fault in row.faults[:_FAULTS_SHOWN]:
            click.echo(f"    {fault}")
    if any(row.faults for row in checked):
        raise click.exceptions.Exit(2)
