"""Workflow4Metabolomics: a dataMatrix, with sampleMetadata and variableMetadata beside it."""

import glob
import re
from dataclasses import replace

from markerbench.dataset import Source
from markerbench.reading.files import TableFile
from markerbench.reading.guess import plain_table
from markerbench.reading.layout import Reading
from markerbench.reading.sheets import read_sheet


def recognise(file: TableFile, sheet: str) -> Reading | None:
    parts = re.split("data_?matrix", file.name, maxsplit=1, flags=re.IGNORECASE)
    if len(parts) == 1:
        return None
    sheets = []
    for kind in ("[sS]ample", "[vV]ariable"):
        # Among several studies in a folder, this one's files share the rest of its name.
        own = f"{kind}*[mM]etadata".join(map(glob.escape, parts)) + ".*"
        paths = file.beside(own) or file.beside(f"*{kind}*[mM]etadata*")
        if len(paths) == 1:
            sheets.append(read_sheet(paths[0]))
    if not sheets:
        return None
    reading = plain_table(file.cells(sheet), file.name, "columns")
    return replace(reading, source=Source("Workflow4Metabolomics"), sheets=tuple(sheets))
