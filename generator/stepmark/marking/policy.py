"""The marking rules that a teacher may change."""

from typing import Annotated

from msgspec import Meta, Struct

Share = Annotated[str, Meta(pattern=r"^[0-9]{1,30}(/[1-9][0-9]{0,29})?$")]
"""An exact number of marks, or an exact share of them: `1`, `1/2`."""


class Policy(Struct, frozen=True, forbid_unknown_fields=True):
    figures: Annotated[int, Meta(ge=2, le=10)] = 3
    """The significant figures that a decimal needs. One fewer is imprecise."""
    carried: Share = "1"
    imprecise: Share = "1/2"
    imprecise_again: Share = "1"
    """The credit for an imprecise answer after the first in its question."""
    follow_through: bool = True
    charge_once: bool = True
    """Whether a listed mistake that is made again in one question is carried."""
