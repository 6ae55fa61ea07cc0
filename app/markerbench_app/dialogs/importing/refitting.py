"""Settings that stay valid when their data set changes."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import asdict
from typing import TypeVar

from markerbench.dataset import Dataset
from markerbench.design import Design, group_sizes
from markerbench.options import Options
from markerbench.reading import similar_labels
from markerbench.settings import Settings
from markerbench.validation.schemes import Scheme, Validation

Part = TypeVar("Part", bound=Options)


def new_places(old: Sequence[Hashable], new: Sequence[Hashable]) -> dict[int, int]:
    """Where each entry has gone. One that is lost, or cannot be told from another, is left out."""
    if old == new:
        return {place: place for place in range(len(old))}
    times = Counter(old) + Counter(new)
    places = {key: place for place, key in enumerate(new)}
    return {at: places[key] for at, key in enumerate(old) if key in places and times[key] == 2}


def refitted(settings: Settings, old: Dataset, new: Dataset, rows: Mapping[int, int]) -> Settings:
    """`rows` gives each old sample's new row."""
    names: dict[str, dict[object, object]] = {
        "column": {name: name for name in new.sample_annotations},
        "feature": dict(zip(new.feature_names, new.feature_names, strict=True)),
    }
    names["feature"].update(new_places(old.feature_names, new.feature_names).items())
    schemes = tuple(
        text
        for text in settings.validation.schemes
        if Scheme.parse(text).column in ("", *new.sample_annotations)
    )
    return settings.changed(
        design=_design(settings.design, old, new, rows),
        preprocessing=_with_known_names(settings.preprocessing, names),
        markers=_with_known_names(settings.markers, names),
        panel=_with_known_names(settings.panel, names),
        validation=settings.validation.changed(schemes=schemes or Validation().schemes),
    )


def _design(design: Design, old: Dataset, new: Dataset, rows: Mapping[int, int]) -> Design:
    """The user's columns stay, unless they are gone or the change itself names others."""
    columns = {}
    for role, suggested in asdict(new.roles).items():
        chosen, before = getattr(design, role), getattr(old.roles, role)
        is_lost = chosen is not None and chosen not in new.sample_annotations
        is_replaced = suggested != before and (suggested is not None or chosen == before)
        columns[role] = suggested if is_lost or is_replaced else chosen
    groups: tuple[str, ...] = ()
    if design.group and columns["group"] == design.group:
        present = group_sizes(new, design.group)
        usual = similar_labels(old.annotation(design.group))
        spelt = (name if name in present else usual.get(name) for name in design.groups)
        groups = tuple(dict.fromkeys(name for name in spelt if name and name in present))
    return design.changed(
        **columns,
        groups=groups if len(groups) > 1 else (),
        exclusions=tuple(e.changed(row=rows[e.row]) for e in design.exclusions if e.row in rows),
    )


def _with_known_names(options: Part, names: Mapping[str, Mapping[object, object]]) -> Part:
    changes: dict[str, object] = {}
    for key, parameter in options.parameters().items():
        if parameter.picks:
            known, value = names[parameter.picks], getattr(options, key)
            if isinstance(value, tuple):
                changes[key] = tuple(known[each] for each in value if each in known)
            else:
                changes[key] = known.get(value)
    return options.changed(**changes)
