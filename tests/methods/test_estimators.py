import numpy as np
import pytest
from sklearn.metrics import roc_auc_score
from sklearn.utils.estimator_checks import check_estimator

import markerbench
from markerbench import estimators
from markerbench.methods import METHODS
from tests.simulation import correlated, training_set

CLASSIFIERS = [
    each for name, each in vars(estimators).items() if name[0] != "_" and hasattr(each, "method")
]


def test_every_estimator_is_public_and_runs_a_method_of_its_own():
    assert len({each.method.key for each in CLASSIFIERS}) == len(CLASSIFIERS) > 0
    assert all(getattr(markerbench, each.__name__) is each for each in CLASSIFIERS)


@pytest.mark.parametrize("classifier", CLASSIFIERS)
def test_scikit_learns_conventions(classifier):
    checks = check_estimator(classifier(), on_skip=None, on_fail=None)
    failures = {c["check_name"]: c["exception"] for c in checks if c["status"] == "failed"}
    assert len(checks) > 40
    assert not failures


@pytest.mark.parametrize("method", METHODS.values(), ids=METHODS)
@pytest.mark.parametrize("shape", [(160, 20), (80, 200)])
def test_four_groups_are_told_apart(method, shape):
    values, labels = correlated(shape[0] + 400, shape[1], groups=4, effect=2)
    model = method.fit(training_set(values[400:], labels[400:]), method.options()).model
    assert roc_auc_score(np.eye(4)[labels[:400]], model.scores(values[:400])) > 0.8
