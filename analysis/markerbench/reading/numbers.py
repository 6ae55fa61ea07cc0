"""What a cell holds: a number as people write it, a mark for no number, or text."""

import math
import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from markerbench.arrays import Vector

DecimalMark = Literal[".", ","]
EMPTY, NUMBER, MISSING, BELOW_LIMIT, ABOVE_LIMIT, OUT_OF_RANGE, OTHER_MARK, TEXT = range(8)

SEPARATOR = "\x1f"  # between the cells of a stored row
# Leads a number that a workbook stores as a number, to which no decimal mark applies.
# It is white space, so float() and strip() pass over it.
STORED_NUMBER = "\x0b"

_MARKS = {
    MISSING: r"#?n[./]? ?a\.?|<na>|nan|null|none|missing|[-–—.?]+|#[a-z/0]+[!?]|#nv|n[./]?[rm]\.?"
    r"|err:\d+|-?1[.,]#(ind|qnan)0*",
    BELOW_LIMIT: r"[<≤].*|n[./]? ?[dfq]\.?|b?l?lo[dq]|bdl|b[lq][lq]|not? (detected|found|peak)"
    r"|below .*",
    ABOVE_LIMIT: r"[>≥].*|a?uloq|alq|above .*",
    OUT_OF_RANGE: r"[-+]?(∞|inf|infinity)",
}
_MARK = re.compile("|".join(f"(?P<kind{k}>{marks})" for k, marks in _MARKS.items()), re.IGNORECASE)
_WRITTEN = {
    mark: re.compile(
        rf"[-+]?(?:(?:\d+|[1-9]\d{{0,2}}(?:[{other} '’\xa0\u202f\u2009]\d{{3}})+"
        rf"|[1-9]\d?(?:[{other}]\d\d)+[{other}]\d{{3}})(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][-+]?\d+)?"
    )
    for mark, other in (".,", ",.")
}
_EITHER_MARK = re.compile(r"[-+−]?[1-9]\d{0,2}[.,]\d{3}")
_COMMON_GAPS = dict.fromkeys(("", "NA", "#N/A", "null", "< LOD", "<LOD"), "nan")


@lru_cache(maxsize=4096)
def read_cell(cell: str, decimal: DecimalMark) -> tuple[int, float]:
    """A cell's kind, and its number or NaN."""
    if cell.startswith(STORED_NUMBER):
        return NUMBER, float(cell)
    text = cell.strip().removeprefix("'").replace("−", "-")
    if not text:
        return EMPTY, math.nan
    if _WRITTEN[decimal].fullmatch(text):
        number = float(re.sub(rf"[^-+\deE{decimal}]", "", text).replace(",", "."))
        return (NUMBER, number) if math.isfinite(number) else (OUT_OF_RANGE, math.nan)
    if _WRITTEN["," if decimal == "." else "."].fullmatch(text):
        return OTHER_MARK, math.nan
    mark = _MARK.fullmatch(text)
    return int(str(mark.lastgroup).removeprefix("kind")) if mark else TEXT, math.nan


def read_cells(joined: str, decimal: DecimalMark) -> tuple[NDArray[np.uint8], Vector]:
    """`read_cell` for many cells, letting float() do all that it does right."""
    plain = joined.replace("_", "x")  # float() reads 1_2 as twelve
    if decimal == ",":
        plain = plain.replace(".", "x").replace(",", ".")
    cells = plain.split(SEPARATOR)
    floats = map(float, map(_COMMON_GAPS.get, cells, cells))
    found: list[float] = []
    while len(found) < len(cells):
        try:
            found.extend(floats)
        except ValueError:
            found.append(math.nan)
    numbers = np.fromiter(found, np.float64, len(found))
    kinds = np.full(len(cells), NUMBER, dtype=np.uint8)
    others = np.flatnonzero(~np.isfinite(numbers))
    if len(others):
        written = joined.split(SEPARATOR) if decimal == "," else cells
        texts = [written[index] for index in others.tolist()]
        read = {text: read_cell(text, decimal) for text in set(texts)}
        kinds[others] = [read[text][0] for text in texts]
        numbers[others] = [read[text][1] for text in texts]
    return kinds, numbers


def scan_cells(joined: str, decimal: DecimalMark) -> tuple[NDArray[np.uint8], Vector]:
    """The same as `read_cells` and several times faster, once numba has been loaded."""
    from markerbench.reading.scanner import scan

    text = (joined + SEPARATOR).encode(errors="replace")
    size = joined.count(SEPARATOR) + 1
    numbers, ends = np.empty(size), np.empty(size, dtype=np.int64)
    scan(np.frombuffer(text, np.uint8), ord(SEPARATOR), ord(decimal), numbers, ends)
    starts = np.append(0, ends[:-1] + 1)
    kinds = np.where(starts == ends, EMPTY, NUMBER).astype(np.uint8)
    others = np.flatnonzero(np.isnan(numbers) & (starts < ends))
    if len(others):
        bounds = map(slice, starts[others].tolist(), ends[others].tolist())
        left_over = SEPARATOR.encode().join(map(text.__getitem__, bounds)).decode()
        kinds[others], numbers[others] = read_cells(left_over, decimal)
    return kinds, numbers


def is_number(text: str) -> bool:
    return NUMBER in (read_cell(text, ".")[0], read_cell(text, ",")[0])


def fits_either_mark(cell: str) -> bool:
    """Whether the cell, like 1,234, is a number with either mark, but not the same number."""
    return not cell.startswith(STORED_NUMBER) and bool(_EITHER_MARK.fullmatch(cell.strip()))


def decimal_mark(cells: Iterable[str], delimiter: str) -> DecimalMark | None:
    """The mark that the cells bear out, or None if they leave it open."""
    votes: Counter[DecimalMark] = Counter()
    open_marks: set[str] = set()
    whole_digits: set[int] = set()
    for cell in cells:
        if cell.startswith(STORED_NUMBER):
            continue
        if fits_either_mark(cell):
            open_marks.add(cell.strip()[-4])
        elif cell.strip().isdigit():
            whole_digits.add(len(cell.strip()))
        else:
            point, comma = (read_cell(cell, ".")[0], read_cell(cell, ",")[0])
            if (point == NUMBER) != (comma == NUMBER):
                votes["." if point == NUMBER else ","] += 1
    if votes:
        return "," if votes[","] > votes["."] else "."
    if "," in open_marks:
        return None
    # 1.234 may be a count where it stands among numbers like 987, or between semicolons.
    doubtful = delimiter == ";" or (delimiter != "," and max(whole_digits, default=0) == 3)
    return None if open_marks and doubtful else "."
