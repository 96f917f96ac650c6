"""`stepmark guide`"""

from typing import Any

import click

from stepmark.cli.terminal import language_option


@click.command("guide")
@click.option("--out", required=True, metavar="FILE", help="A .pdf or .html file.")
@language_option
@click.option("--seed", default="1", metavar="S", help="Another seed gives other numbers.")
@click.option(
    "--paper",
    type=click.Choice(["a4", "letter"], case_sensitive=False),
    default="a4",
    help="The size of the pages.",
)
def command(**options: Any) -> None:
    """Write a study guide, with pictures and freshly worked examples."""
    from stepmark.jobs.guide import guide

    click.echo(guide(**options))
