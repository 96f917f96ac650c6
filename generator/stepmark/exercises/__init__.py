"""What a step and an exercise are, and the catalogue of them. Authors import from here."""

from stepmark.exercises.exercise import Exercise, Figure, Given, Known, Setting
from stepmark.exercises.points import A_LINE, POINTS, SIZE, XY
from stepmark.exercises.steps import Step
from stepmark.notation.values import Kind

__all__ = [
    "A_LINE",
    "POINTS",
    "SIZE",
    "XY",
    "Exercise",
    "Figure",
    "Given",
    "Kind",
    "Known",
    "Setting",
    "Step",
]
