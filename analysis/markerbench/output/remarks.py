"""What must stay with a table of findings when it is passed on without the report."""

from collections.abc import Sequence
from textwrap import shorten

from markerbench.notices import Notice
from markerbench.quality.checks import caution

_LONGEST = 500  # since every row repeats it


def study_remarks(notices: Sequence[Notice]) -> dict[str, str]:
    excluded = "".join(notice.text for notice in notices if notice.code == "excluded")
    remarks = {
        "caution": caution(notices),
        "exclusions": shorten(excluded, _LONGEST, placeholder=" … The report has them all."),
    }
    return {heading: text for heading, text in remarks.items() if text}
