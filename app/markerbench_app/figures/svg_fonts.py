"""Puts the letters that an SVG file uses into it, so that it looks the same everywhere."""

import base64
import string
from collections.abc import Mapping
from functools import lru_cache
from io import BytesIO

from fontTools.subset import Options, Subsetter  # type: ignore[import-untyped]
from fontTools.ttLib import TTFont  # type: ignore[import-untyped]

from markerbench_app.theme import FONT
from markerbench_resources import FOLDER

# Always there, so that most figures share one subset and a label can be reworded in an editor.
_USUAL = frozenset(string.printable + "−²₀₁₂…’†×λ")


def with_fonts(svg: bytes, letters: Mapping[bool, set[str]]) -> bytes:
    """Editors that ignore embedded fonts fall back on a like typeface."""
    faces = "".join(_face(bold, _USUAL | used) for bold, used in sorted(letters.items()))
    family = f'font-family="{FONT}'.encode()
    svg = svg.replace(family + b'"', family + b', Helvetica, Arial, sans-serif"')
    return svg.replace(b"<defs>", f"<defs><style>{faces}</style>".encode(), 1)


@lru_cache(maxsize=32)
def _face(bold: bool, letters: frozenset[str]) -> str:
    weight, name = (600, "SemiBold") if bold else (400, "Regular")
    subsetter, content = Subsetter(Options(layout_features=["kern", "mark"])), BytesIO()
    subsetter.populate(text="".join(letters))
    with TTFont(FOLDER / "fonts" / f"{FONT}-{name}.otf", recalcTimestamp=False) as font:
        subsetter.subset(font)
        font.flavor = "woff"
        font.save(content)
    address = "data:font/woff;base64," + base64.b64encode(content.getvalue()).decode()
    return f'@font-face{{font-family:"{FONT}";font-weight:{weight};src:url({address})}}'
