"""Simulated studies, and how often the checks speak up on them.

python -m tests.quality.studies
"""

from collections import Counter
from dataclasses import replace

import numpy as np

from markerbench.design import Design, select_cohort
from markerbench.preprocessing import Preprocessing, prepare
from markerbench.quality import check_study
from tests.preprocessing.tables import table

GROUPS = Design(group="Group")


def logs(rng, rows, features):
    """Unit noise on five shared factors and a dilution."""
    shared = rng.normal(size=(rows, 5)) @ rng.normal(0, 0.4, (5, features))
    return shared + rng.normal(size=(rows, features)) + rng.normal(0, 0.5, (rows, 1))


def study(seed=0, sizes=(20, 20), features=60, repeats=1, noise=0.3, **annotations):
    """Sorted by group, with a few markers. Each subject has `repeats` adjacent rows."""
    rng = np.random.default_rng(seed)
    labels = np.repeat(range(len(sizes)), sizes)
    values = logs(rng, len(labels), features)
    values[:, :5] += labels[:, None]
    labels, values = np.repeat(labels, repeats), np.repeat(values, repeats, axis=0)
    values += rng.normal(0, noise, values.shape)
    return table(np.exp(8 + values / 2), Group=[f"G{label}" for label in labels], **annotations)


def named(dataset, names):
    return replace(dataset, sample_names=tuple(names))


def checks(dataset, design=GROUPS):
    cohort = select_cohort(dataset, design)
    return check_study(dataset, design, cohort, prepare(dataset, design, Preprocessing()))


def sound_study(seed):
    """Randomised, with real batch and sex effects, and names that could pass for pairs."""
    rng = np.random.default_rng([seed, 1])
    sizes = rng.choice([6, 10, 20, 40, 80], rng.choice([2, 2, 3]))
    count = sizes.sum()
    order, sex = rng.permutation(count), rng.integers(2, size=count)
    batch = order * rng.integers(2, 5) // count
    dataset = study(
        seed,
        sizes,
        rng.choice([10, 30, 200]),
        Idx=range(count),
        Order=order,
        Batch=batch,
        Sex=np.array(["F", "M"])[sex],
        Age=rng.integers(30, 70, count),
        BMI=rng.normal(25, 3, count).round(1),
    )
    effects = rng.normal(0, 0.3, (6, dataset.n_features))
    dataset = replace(dataset, values=dataset.values * np.exp(effects[batch] + effects[4 + sex]))
    return named(dataset, (f"{'ABC'[g]}_{i + 1}" for g, n in enumerate(sizes) for i in range(n)))


def false_alarms(studies):
    return Counter(
        code
        for seed in range(studies)
        for code in {each.code for each in checks(sound_study(seed))}
    )


if __name__ == "__main__":
    print("Of 2,000 sound studies:", dict(false_alarms(2000)))
    for noise in (0.3, 0.6, 1.0):
        found = Counter()
        for seed in range(100):
            dataset = study(seed, (10, 10), repeats=2, noise=noise)
            telling = named(dataset, (f"P{row // 2}_{row % 2}" for row in range(40)))
            for key, each in (("by profile", dataset), ("by name", telling)):
                found[key] += any(notice.code == "replicates" for notice in checks(each))
        print(f"Duplicates found in 100 studies with noise {noise}:", dict(found))
