import numpy as np
import pytest
from sklearn.metrics import roc_auc_score
from sklearn.utils.estimator_checks import check_estimator

from markerbench import estimators
from markerbench.methods import METHODS
from tests.simulation import correlated

CLASSIFIERS = [
    each for name, each in vars(estimators).items() if name[0] != "_" and hasattr(each, "method")
]


def test_every_method_has_an_estimator():
    assert sorted(each.method.key for each in CLASSIFIERS) == sorted(METHODS)


@pytest.mark.parametrize("classifier", CLASSIFIERS)
def test_scikit_learns_conventions(classifier):
    checks = check_estimator(classifier(), on_skip=None, on_fail=None)
    failures = {c["check_name"]: c["exception"] for c in checks if c["status"] == "failed"}
    assert len(checks) > 40
    assert not failures


@pytest.mark.parametrize("classifier", CLASSIFIERS)
@pytest.mark.parametrize("shape", [(160, 20), (80, 200)])
def test_four_groups_are_told_apart(classifier, shape):
    values, labels = correlated(shape[0] + 400, shape[1], groups=4, effect=2)
    model = classifier().fit(values[400:], labels[400:]).model_
    assert roc_auc_score(np.eye(4)[labels[:400]], model.scores(values[:400])) > 0.8
