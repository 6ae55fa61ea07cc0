"""Plain tables that give each sample, or each feature, several columns: RT, area, height."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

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
_MASSHUNTER_ENDING = re.compile(" (Results|Method)$")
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


def is_measure(heading: str) -> bool:
    """Whether the heading says “Area” or the like, without saying whose."""
    owner, quantity = split_heading(heading)
    return not owner and any(re.fullmatch(pattern, quantity) for pattern in _MEASURES.values())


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
    owners, quantities = zip(*map(split_heading, header), strict=True)
    times = Counter(quantities)
    repeated = [each for each in times if each and times[each] >= _FEWEST_OWNERS]
    fitting = (
        (noun, quantity)
        for noun, pattern in _MEASURES.items()
        for quantity in repeated
        if re.fullmatch(pattern, quantity)
    )
    if (best := next(fitting, None)) is None:
        return None
    notices = (quantity_notice(best[0]),)
    chosen = [column for column, quantity in enumerate(quantities) if quantity == best[1]]
    known = {owners[column].lower() for column in chosen}
    if known == {""} and row and (choice := _under_their_owners(cells, row, chosen)):
        return replace(choice, notices=notices)
    left_out = [
        column
        for column, quantity in enumerate(quantities)
        if quantity in repeated and quantity != best[1] and owners[column].lower() in known
    ]
    if len(left_out) < len(chosen):
        return None
    for number, column in enumerate(chosen, 1):
        header[column] = owners[column] or f"{header[column]} {number}"
    return Choice(replace(cells, grid=cells.grid.with_row(row, header)), left_out, notices)


def _under_their_owners(cells: Cells, row: int, chosen: list[int]) -> Choice | None:
    """One header takes the place of the two."""
    titles, header = cells.rows([row - 1, row]).values()
    owners = [_MASSHUNTER_ENDING.sub("", title) for title in carried_down(titles)]
    known, times = {owners[column] for column in chosen}, Counter(header)
    repeats = {c for c, each in enumerate(header) if each and times[each] >= _FEWEST_OWNERS}
    strays = (header[column] for column in repeats if owners[column] not in known)
    # “Raw” beside “Cooked” is a group's label.
    if len(known) == 1 or not all(split_heading(heading)[1] for heading in strays):
        return None
    merged = [" ".join(pair).strip() for pair in zip(titles, header, strict=True)]
    for column in chosen:
        merged[column] = owners[column]
    grid = cells.grid.with_row(row - 1, merged).with_row(row, [""])
    return Choice(replace(cells, grid=grid), sorted(repeats.difference(chosen)))


def quantity_notice(quantity: str) -> Notice:
    return Notice("quantity", "info", f"The values are the file's {quantity}.")
