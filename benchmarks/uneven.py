"""How far each method's calls lean towards the larger group, on simulated tables.

python -m benchmarks.uneven
"""

from dataclasses import replace

import numpy as np

from benchmarks.workloads import print_heading, print_row
from markerbench import LDA, PLSDA, LinearSVM, RandomForest

CONTROLS, CASES, FRESH, TABLES = 100, 10, 600, 50


def rates(features, shift, seed):
    """Each model's sensitivity and balanced accuracy on a fresh sample."""
    rng, size = np.random.default_rng([seed, features]), CONTROLS + CASES
    labels = np.concatenate([np.repeat([0, 1], [CONTROLS, CASES]), np.arange(FRESH) % 2])
    values = rng.normal(size=(len(labels), features))
    values += 0.4 * rng.normal(size=(len(labels), 3)) @ rng.normal(size=(3, features))
    values /= values.std(axis=0)
    values[:, :4] += shift * labels[:, None]
    forest, *linear = (
        classifier().fit(values[:size], labels[:size]).model_
        for classifier in (RandomForest, PLSDA, LDA, LinearSVM)
    )
    for model in (forest, replace(forest, vote_weights=np.ones(2)), *linear):
        right = model.scores(values[size:]).argmax(axis=1) == labels[size:]
        yield right[labels[size:] == 1].mean(), right.mean()


def main():
    print_heading("Features, shift", "`rf`", "`rf`, plain vote", "`pls`", "`lda`", "`svm`")
    for features, shift in [(20, 1), (200, 1), (200, 2)]:
        means = np.mean([list(rates(features, shift, seed)) for seed in range(TABLES)], axis=0)
        print_row(f"{features}, {shift} SD", *(f"{a:.2f}, {b:.2f}" for a, b in means))


if __name__ == "__main__":
    main()
