from typing import Any

import click

import stepmark
from stepmark.cli.terminal import echo_json, exercises_option, json_option, language_option
from stepmark.errors import InputError


@click.command("solve")
@click.argument("exercise")
@click.argument("givens", nargs=-1, metavar="[NAME=VALUE]...")
@click.option("--seed", help="Draws the same numbers each time.")
@click.option(
    "--level",
    type=click.Choice(["easy", "standard", "hard"], case_sensitive=False),
    default="standard",
)
@language_option
@exercises_option
@json_option
def command(exercise: str, givens: tuple[str, ...], as_json: bool, **options: Any) -> None:
    """Work one exercise, on your numbers or random ones."""
    chosen = {}
    for pair in givens:
        name, equals, value = pair.partition("=")
        if not equals or name in chosen:
            raise InputError(
                f"'{pair}': give each name once, as NAME=VALUE, in quotes if it has spaces"
            )
        chosen[name] = value
    solved = stepmark.solve(exercise, chosen, **options)
    if as_json:
        echo_json({"seed": solved.seed, "givens": solved.givens, "answers": solved.answers})
    else:
        click.echo(solved)
