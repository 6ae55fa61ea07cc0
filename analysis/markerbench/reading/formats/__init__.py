"""One recogniser for each program's export. It returns None for a sheet that is not its own."""

from collections.abc import Callable

from markerbench.reading.files import TableFile
from markerbench.reading.formats import (
    biocrates,
    compound_discoverer,
    data_and_peak,
    isatab,
    long_table,
    metabolon,
    msdial,
    mwtab,
    mzmine,
    mztab,
    progenesis,
    skyline,
    w4m,
    xcms,
)
from markerbench.reading.layout import Reading

RECOGNISERS: tuple[Callable[[TableFile, str], Reading | None], ...] = (
    mwtab.recognise,
    mztab.recognise,
    data_and_peak.recognise,
    metabolon.recognise,
    biocrates.recognise,
    msdial.recognise,
    progenesis.recognise,
    mzmine.recognise,
    compound_discoverer.recognise,
    isatab.recognise,
    xcms.recognise,
    w4m.recognise,
    long_table.recognise,
    skyline.recognise,
)
# The sheets that these programs keep their measurements on, least processed first.
DATA_SHEETS = ("origscale", "peak area data", "compounds", "data")
