"""matplotlib, in our style and with a font for Chinese."""

from contextlib import AbstractContextManager
from functools import cache
from typing import Any

from matplotlib import font_manager, rc_context
from noto_cjk_sans_otc import FONT_PATH

_STYLE: Any = {
    "font.family": ["DejaVu Sans", "Noto Sans CJK SC"],
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
}


def styled(settings: dict[str, Any]) -> AbstractContextManager[None]:
    """Make and save figures inside this. `settings` are added to ours."""
    _load_chinese_font()
    return rc_context(_STYLE | settings)


@cache
def _load_chinese_font() -> None:
    font_manager.fontManager.addfont(str(FONT_PATH))
