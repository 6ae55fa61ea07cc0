"""The classifiers as scikit-learn estimators. They call the code that the app runs."""

from inspect import Parameter, Signature
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_consistent_length, check_is_fitted, validate_data

from markerbench.arrays import Matrix
from markerbench.design import numbered
from markerbench.methods import METHODS
from markerbench.methods.base import Method
from markerbench.methods.linear import LinearModel
from markerbench.methods.training import Space, TrainingSet
from markerbench.validation.schemes import Validation

_SHARED_OPTIONS = ("priors", "inner_folds")


class _Classifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A subclass names a method, whose options become its keyword arguments."""

    method: ClassVar[Method[Any]]

    def __init_subclass__(cls, key: str | None = None) -> None:
        super().__init_subclass__()
        if key is None:
            return
        cls.method = METHODS[key]
        shared = {name: Validation.model_fields[name] for name in _SHARED_OPTIONS}
        fields = cls.method.options.model_fields | shared
        defaults = {name: field.default for name, field in fields.items()} | {"random_state": 0}
        signature = Signature(
            [Parameter("self", Parameter.POSITIONAL_OR_KEYWORD)]
            + [Parameter(name, Parameter.KEYWORD_ONLY, default=v) for name, v in defaults.items()]
        )

        def initialise(self: _Classifier, **given: Any) -> None:
            signature.bind(self, **given)
            self.__dict__.update(defaults | given)

        initialise.__signature__ = signature  # type: ignore[attr-defined]
        cls.__init__ = initialise  # type: ignore[method-assign, assignment]
        lines = [f"{name}={field.default!r}: {field.description}" for name, field in fields.items()]
        cls.__doc__ = "\n".join([cls.method.summary, "", *lines, "", cls.method.citation])

    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """`groups` names each row's subject, whose rows stay together while tuning."""
        values, targets = validate_data(self, X, y, dtype=np.float64, order="C")
        check_classification_targets(targets)
        check_consistent_length(targets, groups)
        self.classes_, labels = np.unique(targets, return_inverse=True)
        if len(self.classes_) < 2:
            raise ValueError("The labels hold only one class.")
        given = self.get_params()
        shared = Validation.checked({name: given.pop(name) for name in _SHARED_OPTIONS})
        training = TrainingSet(
            Space(values),
            labels,
            np.arange(len(labels)) if groups is None else numbered(np.asarray(groups).tolist()),
            priors=shared.priors,
            inner_folds=shared.inner_folds,
            seed=(int(check_random_state(given.pop("random_state")).randint(2**31 - 1)),),
            stop=np.zeros(1, dtype=bool),
        )
        fit = self.method.fit(training, self.method.options.checked(given))
        self.model_, self.tuned_ = fit.model, dict(fit.tuned)
        self.feature_importances_ = fit.importance()
        if isinstance(fit.model, LinearModel):
            rule = fit.model.discriminants
            self.coef_, self.intercept_ = _contrast(rule.weights).T, _contrast(rule.offsets)
        return self

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        best = self._scores(X).argmax(axis=1)
        return np.asarray(self.classes_[best])

    def _checked(self, X: ArrayLike) -> Matrix:
        check_is_fitted(self)
        return np.asarray(validate_data(self, X, dtype=np.float64, reset=False))

    def _scores(self, X: ArrayLike) -> Matrix:
        values = self._checked(X)
        return self.model_.scores(values)


def _contrast(by_group: Matrix) -> Matrix:
    """Scaled so that the SVM's margins, and otherwise the groups' centres, lie near -1 and 1."""
    return 2 * np.diff(by_group) if by_group.shape[-1] == 2 else 4 * by_group


class _LinearClassifier(_Classifier):
    def decision_function(self, X: ArrayLike) -> Matrix:
        decisions: Matrix = self._checked(X) @ self.coef_.T + self.intercept_
        return decisions[:, 0] if len(self.classes_) == 2 else decisions

    def estimate_labels(self, X: ArrayLike) -> Matrix:
        """Samples x classes: least-squares estimates of the 0-1 labels, as PLS regression gives."""
        values = self._checked(X)
        return self.model_.label_estimates(values)


class RandomForest(_Classifier, key="rf"):
    def predict_proba(self, X: ArrayLike) -> Matrix:
        return self._scores(X)


class PLSDA(_LinearClassifier, key="pls"): ...


class LDA(_LinearClassifier, key="lda"): ...


class LinearSVM(_LinearClassifier, key="svm"): ...


class ExLDAPLS(_LinearClassifier, key="ex-lda-pls"): ...


class LDAPLS(_LinearClassifier, key="lda-pls"): ...


class PLSLDA(_LinearClassifier, key="pls-lda"): ...


class ShrinkageLDA(_LinearClassifier, key="shrinkage-lda"): ...


class PCALDA(_LinearClassifier, key="pca-lda"): ...
