"""Which annotations hold the design, and which samples are QCs, blanks or standards."""

import re
from collections.abc import Sequence

from markerbench.dataset import Annotations, Roles, SampleKind
from markerbench.design import MOST_GROUPS
from markerbench.reading import headings
from markerbench.reading.headings import words
from markerbench.reading.numbers import is_number

_QC = r"[a-z]{0,2}qcs?"
_NAMES: dict[SampleKind, re.Pattern[str]] = {
    "blank": re.compile(r"(?<![a-z])(blanks?|blk)(?![a-z])"),
    "qc": re.compile(rf"(?<![a-z]){_QC}(?![a-z])|^pool(ed)?[ \d]*$"),
    "standard": re.compile(r"^(std ?mix|calibra(tor|nt))(?![a-z])"),
}
_LABELS: dict[SampleKind, re.Pattern[str]] = {
    "blank": re.compile(r"(\w+ )?(blanks?|blk)[ \d]*|zero sample|solvent blank"),
    "qc": re.compile(rf"(\w+ )?{_QC}(?![a-z]).*|(study )?pool(ed)?( sample)?|quality control.*"),
    "standard": re.compile(r"standard l\d+|calibra(tor|nt|tion).*"),
}
# Only a sample-type column can call a sample this; in a group column it may be a diet.
_TYPE_STANDARD = re.compile(r"(standards?|std|cal)[ \d]*")
_CONTROL = re.compile(r"\b(controls?|ctrl|healthy|wt|placebo|vehicle|sham)\b", re.IGNORECASE)
_SPLIT = re.compile(r"train(ing)?|test(ing)?|val(id|idation)?|hold.?out", re.IGNORECASE)
_NO_LABEL = {"NA", "N/A", "n/a", "#N/A", "NaN", "nan", "<NA>", "n.a.", "#NV"}
_WHOLE = re.compile(r"-?\d+(\.0+)?")


def as_labels(cells: Sequence[str]) -> tuple[str, ...]:
    """NA is no label, and whole numbers lose their “.0”."""
    labels = ["" if cell in _NO_LABEL else cell for cell in cells]
    if all(_WHOLE.fullmatch(label) for label in labels if label):
        return tuple(label.partition(".")[0] for label in labels)
    return tuple(labels)


def sample_kinds(
    names: Sequence[str], annotations: Annotations, group: str | None = None
) -> tuple[SampleKind, ...]:
    """From a sample-type column, else a group column, else the sample's name."""
    clues = [
        [_label_kind(label, typed) for label in map(words, labels)]
        for typed, pattern in ((True, headings.SAMPLE_TYPE), (False, headings.GROUP))
        for heading, labels in annotations.items()
        if pattern.search(words(heading)) or (heading == group and not typed)
    ]
    for heading, flags in annotations.items():
        if words(heading) == "qc" and flags.count("0") > flags.count("1"):
            clues.append(["qc" if flag == "1" else None for flag in flags])
    by_name = [
        next((kind for kind, pattern in _NAMES.items() if pattern.search(name)), None)
        for name in map(words, names)
    ]
    if not all(by_name):
        clues.append(by_name)
    unmarked: list[SampleKind | None] = [None] * len(names)
    return tuple(next(filter(None, said), "study") for said in zip(unmarked, *clues, strict=True))


def _label_kind(label: str, typed: bool) -> SampleKind | None:
    if typed and _TYPE_STANDARD.fullmatch(label):
        return "standard"
    return next((kind for kind, pattern in _LABELS.items() if pattern.fullmatch(label)), None)


def suggest_roles(names: Sequence[str], annotations: Annotations) -> Roles:
    is_study = [kind == "study" for kind in sample_kinds(names, annotations)]
    study = {
        heading: [label for label, kept in zip(labels, is_study, strict=True) if kept]
        for heading, labels in annotations.items()
    }
    merits = {heading: _group_merit(words(heading), labels) for heading, labels in study.items()}
    group = max((h for h in merits if merits[h] > 0), key=merits.__getitem__, default=None)

    def first(pattern: re.Pattern[str], fewest: int, most: int) -> str | None:
        fitting = (h for h in study if pattern.search(words(h)) and h != group)
        return next((h for h in fitting if fewest <= len(set(study[h]) - {""}) <= most), None)

    subject = first(headings.SUBJECT, 3, len(names))
    if subject and (
        not _repeats(study[subject]) or (group and same_split(study[subject], study[group]))
    ):
        subject = None
    order = first(headings.ORDER, max(2, sum(is_study) // 10), len(names))
    if order and not all(map(is_number, filter(None, annotations[order]))):
        order = None
    return Roles(group, subject, first(headings.BATCH, 2, sum(is_study) - 1), order)


def same_split(first: Sequence[object], second: Sequence[object]) -> bool:
    """Whether two columns divide the samples in the same way."""
    return len(set(first)) == len(set(second)) == len(set(zip(first, second, strict=True)))


def _repeats(labels: Sequence[str]) -> bool:
    given = list(filter(None, labels))
    return len(set(given)) < len(given)


def _group_merit(heading: str, labels: Sequence[str]) -> float:
    """Zero for a column that cannot hold the groups."""
    given = list(filter(None, labels))
    levels = set(given)
    if not 2 <= len(levels) <= MOST_GROUPS or headings.SUBJECT.search(heading):
        return 0
    if all(map(_SPLIT.fullmatch, levels)):
        return 0
    coverage = len(given) / len(labels) / 2
    if headings.GROUP.search(heading) and not headings.SECOND_CHOICE.search(heading):
        return 5 + coverage + 2 * _repeats(given)
    if headings.BOOKKEEPING.search(heading) or len(levels) > max(2, 0.6 * len(given)):
        return 0
    if all(map(is_number, levels)):
        return 1 + coverage if all(map(_WHOLE.fullmatch, levels)) else 0
    if headings.SECOND_CHOICE.search(heading):
        return 2 + coverage
    return 3 + coverage + any(map(_CONTROL.search, levels))
