"""Data to try the app on: one simulated study, and two real ones that dependencies ship."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from markerbench.arrays import Matrix
from markerbench.dataset import Dataset, Roles, SampleKind, Source

if TYPE_CHECKING:
    from markerbench.design import Design

_COMPOUNDS = (
    "Citrate; Hippurate; Succinate; Putrescine; Homovanillate; Lysine; 5-Oxoproline; Tryptophan; "
    "p-Cresol; Isocitrate; Histidine; Glutamate; Alanine; Glycine; Serine; Threonine; Valine; "
    "Leucine; Tyrosine; Phenylalanine; β-Alanine; α-Ketoglutarate; Fumarate; Malate; Pyruvate; "
    "Lactate; cis-Aconitate; Uracil; Urate; Creatinine; Taurine; myo-Inositol; Xylose; "
    "4-Hydroxyphenylacetate; 3-Methylhistidine"
)
_CONTROLS, _PATIENTS, _FOLLOWED_UP, _FEATURES, _BATCHES = 65, 67, 63, 187, 3
_GROUPS = ("Control", "Before surgery", "After surgery")


def urine_study(seed: int = 2013) -> Dataset:
    """A simulated study in the design of Chen et al. (2013). The biology in it is invented."""
    rng = np.random.default_rng(seed)
    labels = np.repeat([0, 1, 2], [_CONTROLS, _PATIENTS, _FOLLOWED_UP])
    people = _CONTROLS + _PATIENTS
    subjects = np.concatenate([np.arange(people), _CONTROLS + np.arange(_FOLLOWED_UP)])
    disease, surgery = np.zeros((2, _FEATURES))
    disease[[0, 1, 2, 3, 4, 5, 6, 7, 52, 88, 121, 160]] = np.linspace(1.1, 0.6, 12) * np.tile(
        [-1, -1, -1, 1, 1, 1], 2
    )
    surgery[[0, 3, 4, 52]] = -0.8 * disease[[0, 3, 4, 52]]
    surgery[[18, 25, 70, 140]] = [0.8, 1.0, -0.8, 0.7]
    pathways = rng.normal(size=(8, _FEATURES)) * (rng.random((8, _FEATURES)) < 0.2) * 0.45

    def variation(count: int) -> Matrix:
        return rng.normal(size=(count, 8)) @ pathways + 0.8 * rng.normal(size=(count, _FEATURES))

    biology = 0.65 * variation(people)[subjects] + 0.75 * variation(len(labels))
    biology += np.outer(labels > 0, disease) + np.outer(labels == 2, surgery)
    dilution = rng.normal(scale=0.25, size=(len(labels), 1))
    level, spread = rng.normal(11, 1.4, _FEATURES), rng.uniform(0.45, 0.8, _FEATURES)
    urine = np.exp(level + spread * biology + dilution)

    # A randomised run with a pooled QC (-1) at both ends of a batch and after every eight samples.
    batches = [
        np.append(np.insert(part, np.arange(0, len(part), 8), -1), -1)
        for part in np.array_split(rng.permutation(len(labels)), _BATCHES)
    ]
    run = np.concatenate(batches)
    batch = np.repeat(np.arange(_BATCHES), [len(part) for part in batches])
    elapsed = np.concatenate([np.linspace(0, 1, len(part)) for part in batches])[:, None]
    offset, drift = rng.normal(scale=0.12, size=(2, _BATCHES, _FEATURES))[:, batch]
    noise = rng.normal(scale=0.06, size=(len(run), _FEATURES))
    values = np.vstack([urine, urine.mean(axis=0)])[run] * np.exp(offset + drift * elapsed + noise)
    faint = rng.random(_FEATURES) < 0.2
    values[values < faint * np.quantile(urine, 0.08, axis=0)] = np.nan

    def per_injection(texts: list[str], for_qc: str = "") -> tuple[str, ...]:
        return tuple(texts[row] if row >= 0 else for_qc for row in run)

    ids = [f"C{i + 1:02}" if i < _CONTROLS else f"P{i - _CONTROLS + 1:02}" for i in subjects]
    names = [name + ("", "_pre", "_post")[label] for name, label in zip(ids, labels, strict=True)]
    ages, sexes = rng.integers(40, 77, people), rng.choice(["F", "M"], people)
    compounds = _COMPOUNDS.split("; ")
    kinds: list[SampleKind] = ["study" if row >= 0 else "qc" for row in run]
    qc_numbers = np.cumsum(run < 0)
    return Dataset(
        name="Urine study (simulated)",
        values=values.round(),
        sample_names=tuple(
            name or f"QC{number:02}"
            for name, number in zip(per_injection(names), qc_numbers, strict=True)
        ),
        feature_names=(*compounds, *(f"Peak {i + 1}" for i in range(len(compounds), _FEATURES))),
        sample_annotations={
            "Group": per_injection([_GROUPS[label] for label in labels], "QC"),
            "Subject": per_injection(ids),
            "Age": per_injection([str(age) for age in ages[subjects]]),
            "Sex": per_injection([str(sex) for sex in sexes[subjects]]),
            "Batch": tuple(str(number + 1) for number in batch),
            "Injection": tuple(str(number + 1) for number in range(len(run))),
        },
        feature_annotations={
            "Simulated disease effect (SD)": tuple(f"{x:+.2f}" if x else "" for x in disease),
            "Simulated surgery effect (SD)": tuple(f"{x:+.2f}" if x else "" for x in surgery),
        },
        sample_kinds=tuple(kinds),
        roles=Roles(group="Group", subject="Subject", batch="Batch", order="Injection"),
        identified=np.arange(_FEATURES) < len(compounds),
        source=Source("Example", simulated=True, credit="Simulated by Markerbench."),
    )


def wine_chemistry() -> Dataset:
    from sklearn.datasets import load_wine

    wine = load_wine()
    return Dataset(
        name="Wine chemistry",
        values=wine.data,
        sample_names=tuple(f"Wine {row + 1}" for row in range(len(wine.data))),
        feature_names=tuple(name.replace("_", " ") for name in wine.feature_names),
        sample_annotations={"Cultivar": tuple(f"Cultivar {label + 1}" for label in wine.target)},
        roles=Roles(group="Cultivar"),
        source=Source("Example", credit="Wine data of Forina et al., as shipped by scikit-learn."),
    )


def coffee_spectra() -> Dataset:
    from chemotools.datasets import load_coffee

    spectra, labels = load_coffee()
    return Dataset(
        name="Coffee spectra",
        values=spectra.to_numpy(),
        sample_names=tuple(f"Coffee {row + 1}" for row in range(len(spectra))),
        feature_names=tuple(f"Point {name}" for name in spectra.columns),
        sample_annotations={"Origin": tuple(labels["labels"])},
        roles=Roles(group="Origin"),
        axis=spectra.columns.to_numpy(dtype=float),
        source=Source("Example", credit="ATR-FTIR spectra of coffee, as shipped by chemotools."),
    )


@dataclass(frozen=True)
class Example:
    title: str
    summary: str
    load: Callable[[], Dataset]
    comparison: dict[str, object]  # fields of a Design

    @property
    def design(self) -> "Design":
        from markerbench.design import Design  # pydantic is slow to load for the start page

        return Design.checked(self.comparison)


EXAMPLES = {
    "urine": Example(
        "Urine study (simulated)",
        "Controls and patients before and after surgery, with QCs, batches and known markers.",
        urine_study,
        {
            "group": "Group",
            "groups": _GROUPS[:2],
            "subject": "Subject",
            "batch": "Batch",
            "order": "Injection",
        },
    ),
    "wine": Example(
        "Wine chemistry",
        "Thirteen measurements of wines from three cultivars.",
        wine_chemistry,
        {"group": "Cultivar"},
    ),
    "coffee": Example(
        "Coffee spectra",
        "Infrared spectra of coffee from three countries.",
        coffee_spectra,
        {"group": "Origin"},
    ),
}
