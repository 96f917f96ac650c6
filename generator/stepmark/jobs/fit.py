"""The exact fit of a real table."""

from collections.abc import Sequence
from pathlib import Path

from stepmark.errors import InputError
from stepmark.fitting.cells import Mark
from stepmark.fitting.columns import read_columns
from stepmark.fitting.descent import Descent, descend
from stepmark.fitting.least_squares import Fit, least_squares
from stepmark.folder import write_whole
from stepmark.progress import Progress, silently

PLOT_FORMATS = ("png", "svg", "pdf")


def fit(
    data: str | Path,
    target: str,
    *,
    columns: Sequence[str] = (),
    degree: int = 1,
    intercept: bool = True,
    decimal: Mark | None = None,
    plot: str | Path | None = None,
    progress: Progress = silently,
) -> tuple[Fit, Descent]:
    """Fit the column `target` of the table in `data`, exactly and by gradient descent.

    The predictors are `columns`, or else all the others; a `degree` above 1 takes the powers of
    one predictor. `decimal` is "point" or "comma", for a table that does not show which it uses.
    `plot` names a PNG, SVG or PDF file to draw the fit in.
    """
    ending = Path(plot or "").suffix[1:].lower()
    if plot and ending not in PLOT_FORMATS:
        raise InputError(f"{plot}: a plot's name must end in .png, .svg or .pdf")
    table = read_columns(data, [target, *columns], others=not columns, decimal=decimal)
    try:
        exact = least_squares(table, next(iter(table)), degree, intercept, progress)
    except InputError as error:
        raise InputError(f"{Path(data).name}: {error}") from None
    descent = descend(exact)
    if plot:
        from stepmark.writers.fit.plot import fit_plot

        write_whole(Path(plot), fit_plot(exact, descent, ending))
    return exact, descent
