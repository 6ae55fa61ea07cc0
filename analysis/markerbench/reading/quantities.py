"""Plain tables that give each sample, or each feature, several columns: RT, area, height."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from markerbench.notices import Notice
from markerbench.reading.grid import Cells, carried_down
from markerbench.reading.numbers import TEXT

_FEWEST_OWNERS = 3
_MEASURES = {  # least processed first
    "areas": r"(peak[ _.])?area",
    "raw values": "raw",
    "intensities": "int|intensity|abundance",
    "responses": "resp|response",
    "heights": r"(peak[ _.])?height",
    "concentrations": r"((final|calc\.?|calculated) )?(conc|concentration|amount)",
    "absorbances": "abs|absorbance",
    "transmittances": "%t|transmittance",
    "normalised values": r"normali[sz]ed([ _.]area)?",
}
_OTHERS = (
    r"rt|ret(ention|\.)?[ _.]?time|m/?z|mass|width|fwhm|charge|s/n|background|accuracy|score"
    r"|(istd|is)[ _.](area|resp|rt)|area[ _.]?(ratio|%)|wave(number|length)"
)
_QUANTITY = rf"(?P<quantity>{'|'.join([_OTHERS, *_MEASURES.values()])})\.?"
_UNIT = r"( ?[(\[][^()\[\]]*[)\]])?"
_HEADINGS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"{_QUANTITY}( ?\([^()]*\)| \[[^\[\]]*\])?(?P<owner>)",
        rf"(?P<owner>.+?)[ _.:(]+{_QUANTITY}\)?{_UNIT}",
        rf"{_QUANTITY}[ _.:\[]+(?P<owner>.+?)\]?",
    )
]


@dataclass(frozen=True)
class Choice:
    cells: Cells  # in which each chosen column is headed by its owner's name alone
    left_out: Sequence[int] = ()
    notices: tuple[Notice, ...] = ()


def split_heading(heading: str) -> tuple[str, str]:
    """“WT 1 Area” and “Area[WT 1]” both give “WT 1” and “area”. Either part may be empty."""
    found = next(filter(None, (each.fullmatch(heading[:200]) for each in _HEADINGS)), None)
    return (found["owner"], found["quantity"].lower()) if found else (heading, "")


def one_quantity(cells: Cells, top: int) -> Choice:
    """The owners are named in the headings, or in the row above. `top` may be either row."""
    for row in range(top, min(top + 2, cells.height)):
        # Most tables have no such heading, and some have very many headings.
        opening = cells.grid.opening(row, 100) if TEXT in cells.kinds[row] else []
        mentions = sum(bool(split_heading(heading)[1]) for heading in opening)
        if mentions >= _FEWEST_OWNERS and (choice := _choose(cells, row)):
            return choice
    return Choice(cells)


def _choose(cells: Cells, row: int) -> Choice | None:
    header = cells.row(row)
    parts = list(map(split_heading, header))
    above = cells.row(row - 1) if row else [""] * cells.width
    spanning = carried_down(above)
    columns = defaultdict(list)
    for column, (_, quantity) in enumerate(parts):
        columns[quantity].append(column)
    repeated = {q: own for q, own in columns.items() if q and len(own) >= _FEWEST_OWNERS}
    fitting = (
        (noun, repeated[quantity])
        for noun, pattern in _MEASURES.items()
        for quantity in repeated
        if re.fullmatch(pattern, quantity)
    )
    noun, chosen = next(fitting, ("", []))
    if not chosen:
        return None
    owners = [parts[column][0] for column in chosen]
    is_stacked = not any(owners) and len({spanning[column] for column in chosen}) > 1
    if is_stacked:
        owners = [spanning[column].removesuffix(" Results") for column in chosen]  # MassHunter's
    known, times = set(map(str.lower, owners)), Counter(header)
    left_out = [
        column
        for column in np.setdiff1d(range(cells.width), chosen).tolist()
        if (parts[column][1] in repeated and parts[column][0].lower() in known)
        or (is_stacked and header[column] and times[header[column]] >= _FEWEST_OWNERS)
    ]
    if not is_stacked and len(left_out) < len(chosen):
        return None
    if not is_stacked and not any(owners):
        owners = [f"{header[column]} {number}" for number, column in enumerate(chosen, 1)]
    for column, owner in zip(chosen, owners, strict=True):
        header[column] = owner
    if is_stacked:  # one header takes the place of the two
        header = [heading or title for heading, title in zip(header, above, strict=True)]
        grid = cells.grid.with_row(row - 1, header).with_row(row, [""])
    else:
        grid = cells.grid.with_row(row, header)
    return Choice(replace(cells, grid=grid), left_out, (quantity_notice(noun),))


def quantity_notice(quantity: str) -> Notice:
    return Notice("quantity", "info", f"The values are the file's {quantity}.")
