"""Exact, personal exercise sheets, marked with follow-through.

The public names are in `__init__.pyi`. Each is imported when it is first used, so that a command
loads only what it needs.
"""

from lazy_loader import attach_stub

__getattr__, __dir__, __all__ = attach_stub(__name__, __file__)
