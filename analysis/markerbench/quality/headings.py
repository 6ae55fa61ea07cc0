"""What the heading of a sample column suggests that it holds."""

import re
from typing import Literal

from markerbench.dataset import Dataset
from markerbench.design import Design
from markerbench.reading.headings import words

Meaning = Literal["batch", "order", "trait", "subject", "identifier", "other"]

_SUBJECT = (
    "subject|subj|patient|participant|individual|volunteer|donor|person|animal|mouse|rat|culture"
)
# Matched in turn against the heading's `words`. Broader than the roles that a reader
# suggests, since a match here only has a column checked.
_PATTERNS: dict[Meaning, str] = {
    "order": r".*\b(run|inj|injection|acquisition|acq|analysis|measurement) ?"
    r"(order|sequence|seq|index|position|time)\b.*"
    r"|(row |sample )?order|sequence|(injection|run)( no| number)?",
    "batch": r".*\b(batch\w*|plate(?! (position|well|row|column))|operator|instrument)\b.*"
    r"|(run|analysis|acquisition|extraction|measurement|injection) ?(day|date)"
    r"|(study |collection |recruitment )?(site|centre|center|hospital|clinic)( id| name| code)?",
    "trait": r".*\b(age|sex|gender|bmi|weight|height)\b.*",
    "subject": rf"(.* )?({_SUBJECT}) ?(id|no|nr|number|code|name)?",
    "identifier": r".*\b(id|idx|index|bar ?code|split|subset|fold|file|filename|row|rep|replicate"
    r"|well|vial)\b.*"
    r"|(sample|tube) ?(id|no|nr|number|code|name)?|no|number",
}


def meaning_of(heading: str, dataset: Dataset, design: Design) -> Meaning:
    for roles in (design, dataset.roles):
        if heading == roles.batch:
            return "batch"
        if heading == roles.order:
            return "order"
        if heading == roles.subject:
            return "subject"
    plain = words(heading)
    return next((key for key, shape in _PATTERNS.items() if re.fullmatch(shape, plain)), "other")
