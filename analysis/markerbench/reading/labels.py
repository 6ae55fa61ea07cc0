"""Making and mending sample annotations: parts of names, and labels spelt in several ways."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import compress, zip_longest

from markerbench.dataset import Dataset
from markerbench.notices import Notice, counted, listed

GROUP_FROM_NAMES = "Group (from names)"
_MOST_GROUPS_IN_NAMES = 8
_FILE_SUFFIX = re.compile(r"\.(mzx?ml|mzdata|raw|cdf|wiff2?|d|abf|lcd|spc|txt|csv)$", re.IGNORECASE)


def without_file_suffix(name: str) -> str:
    return _FILE_SUFFIX.sub("", name)


def name_parts(names: Sequence[str], split_digits: bool = False) -> list[tuple[str, ...]]:
    """Columns of first parts, second parts and so on, cut at _ - . and spaces.

    With `split_digits`, letters are also cut from digits: “KO12” gives “KO” and “12”.
    """
    part = r"\d+|[^\W\d_]+" if split_digits else r"[^\s_.-]+"
    parts = (re.findall(part, without_file_suffix(name)) for name in names)
    return list(zip_longest(*parts, fillvalue=""))


def column_from_names(
    names: Sequence[str], parts: Sequence[int], split_digits: bool = False
) -> tuple[str, ...]:
    """The chosen `name_parts` of each name, joined: values for `Dataset.with_annotation`."""
    columns = name_parts(names, split_digits)
    return tuple(
        "_".join(filter(None, (columns[part][row] for part in parts))) for row in range(len(names))
    )


def with_group_from_names(dataset: Dataset) -> Dataset:
    """Take the groups from the first part of the names that varies, if that is a word."""
    is_study = dataset.is_kind("study")
    for part in name_parts(dataset.sample_names, split_digits=True):
        sizes = Counter(compress(part, is_study))
        if len(sizes) == 1:
            continue
        are_words = all(label.isalpha() for label in sizes)
        if (
            not are_words
            or len(sizes) > _MOST_GROUPS_IN_NAMES
            or min(sizes.values(), default=0) < 2
        ):
            break
        notice = Notice(
            "group-from-names",
            "warning",
            f"No column holds the groups, so they come from the sample names: {listed(sizes)}.",
            "If that is wrong, join a sample sheet.",
        )
        labels = [label if study else "" for label, study in zip(part, is_study, strict=True)]
        return replace(
            dataset.with_annotation(GROUP_FROM_NAMES, labels),
            roles=replace(dataset.roles, group=GROUP_FROM_NAMES),
            notices=(*dataset.notices, notice),
        )
    return dataset


def with_signed_pairs(dataset: Dataset) -> Dataset:
    """MetaboAnalyst labels the two samples of a pair -1 and 1, -2 and 2, and so on."""
    half = dataset.n_samples // 2
    signed = sorted(str(sign * pair) for pair in range(1, half + 1) for sign in (-1, 1))
    for heading, labels in dataset.sample_annotations.items():
        if half > 1 and dataset.roles.group in (heading, None) and sorted(labels) == signed:
            pairs = f"{heading} (pair)"
            sides = ["negative" if label[0] == "-" else "positive" for label in labels]
            message = f"In “{heading}”, the sign is read as the group and the number as the pair."
            return replace(
                dataset.with_annotation(heading, sides).with_annotation(
                    pairs, [label.lstrip("-") for label in labels]
                ),
                roles=replace(dataset.roles, group=heading, subject=pairs),
                notices=(*dataset.notices, Notice("signed-pairs", "info", message)),
            )
    return dataset


def similar_labels(labels: Sequence[str]) -> dict[str, str]:
    """The labels that differ only by case or spaces from a commoner one, each with that one."""
    usual: dict[str, str] = {}
    spellings = {
        label: usual.setdefault("".join(label.casefold().split()), label)
        for label, _ in Counter(labels).most_common()
    }
    return {label: common for label, common in spellings.items() if label != common}


def merge_similar_labels(dataset: Dataset, column: str) -> Dataset:
    labels = dataset.annotation(column)
    merged = similar_labels(labels)
    return with_label_notices(dataset.with_annotation(column, [merged.get(x, x) for x in labels]))


def with_label_notices(dataset: Dataset) -> Dataset:
    """Bring the notices about QCs, blanks, standards and similar labels up to date."""
    notices = [n for n in dataset.notices if n.code not in ("control-samples", "similar-labels")]
    notices += _control_samples(dataset)
    for column in filter(None, (dataset.roles.group, dataset.roles.subject, dataset.roles.batch)):
        if similar := similar_labels(dataset.annotation(column)):
            pairs = listed(f"“{label}” beside “{usual}”" for label, usual in similar.items())
            message = f"Some labels in “{column}” differ only by case or spaces: {pairs}."
            remedy = "They count as different until you merge them."
            notices.append(Notice("similar-labels", "warning", message, remedy))
    return replace(dataset, notices=tuple(notices))


def _control_samples(dataset: Dataset) -> Iterator[Notice]:
    found = [
        f"{counted(len(names), noun)} ({listed(dict.fromkeys(names), most=3)})"
        for noun, mask in (
            ("QC", dataset.is_kind("qc")),
            ("blank", dataset.is_kind("blank")),
            ("standard", dataset.is_kind("standard")),
        )
        if (names := list(compress(dataset.sample_names, mask)))
    ]
    if found:
        yield Notice("control-samples", "info", f"Kept out of the models: {listed(found)}.")
