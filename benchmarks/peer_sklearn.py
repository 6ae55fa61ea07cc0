"""The same two-group comparison as a competent analyst would script it with scikit-learn.

It takes the obvious shortcuts: folds run in parallel, one PLS fit serves every number of
components, and the SVM works from one Gram matrix, or uses LIBLINEAR on tall tables.
"""

import time
import warnings

import numpy as np
from joblib import Parallel, delayed
from sklearn.cross_decomposition import PLSRegression
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LinearRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedKFold
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, LinearSVC


def inner_folds(labels):
    return list(StratifiedKFold(7, shuffle=True, random_state=0).split(labels, labels))


def forest(values, labels, chen, rank):
    weights = None if chen else "balanced"
    model = RandomForestClassifier(
        200, min_samples_leaf=1 + chen, class_weight=weights, random_state=0
    )
    model.fit(values, labels)
    return lambda new: model.predict_proba(new)[:, 1], model.feature_importances_


def pls_path(values, target):
    """Features x number of components, and the model."""
    model = PLSRegression(min(10, values.shape[1]), scale=False).fit(values, target)
    return np.cumsum(model.x_rotations_ * model.y_loadings_, axis=1), model


def pls(values, labels, chen, rank):
    press = 0
    for train, test in inner_folds(labels):
        path, _ = pls_path(values[train], labels[train])
        predicted = (values[test] - values[train].mean(axis=0)) @ path + labels[train].mean()
        press += ((predicted - labels[test, None]) ** 2).sum(axis=0)
    count = 1 + (np.append(np.diff(press) >= 0, True).argmax() if chen else press.argmin())
    path, model = pls_path(values, labels)
    explained = (model.x_scores_**2).sum(axis=0) * model.y_loadings_[0] ** 2
    return lambda new: new @ path[:, count - 1], model.x_weights_[:, :count] ** 2 @ explained[
        :count
    ]


def lda_direction(values, labels):
    """Least squares on the labels gives Fisher's direction with the total scatter."""
    return LinearRegression().fit(values, labels).coef_


def lda(values, labels, chen, rank):
    direction = lda_direction(values, labels)
    return lambda new: new @ direction, abs(direction)


def svm(values, labels, chen, rank):
    weighting = None if chen else "balanced"
    gram = values @ values.T if len(values) < 8 * values.shape[1] or len(values) < 1000 else None

    def direction(rows, columns, cost):
        if gram is None:
            model = LinearSVC(
                loss="hinge", C=cost, class_weight=weighting, tol=0.01, max_iter=20_000
            )
            return model.fit(values[np.ix_(rows, columns)], labels[rows]).coef_[0]
        model = SVC(kernel="precomputed", C=cost, class_weight=weighting)
        model.fit(gram[np.ix_(rows, rows)], labels[rows])
        duals = np.zeros(len(values))
        duals[rows[model.support_]] = model.dual_coef_[0]
        return (duals @ values)[columns]

    rows, columns, cost = np.arange(len(values)), np.arange(values.shape[1]), 1
    if not chen:
        costs, folds = np.array([0.03, 0.3, 3, 30, 300]) / len(columns), inner_folds(labels)
        areas = [
            sum(roc_auc_score(labels[b], values[b] @ direction(a, columns, each)) for a, b in folds)
            for each in costs
        ]
        cost = costs[np.argmax(areas)]
    weights = current = direction(rows, columns, cost)
    importance = abs(weights)
    while rank and len(columns) > 1:
        order, count = np.argsort(abs(current)), 1 if chen else max(1, len(columns) // 10)
        dropped, columns = columns[order[:count]], columns[order[count:]]
        importance[dropped] = -len(columns)
        if gram is not None:
            gram -= values[:, dropped] @ values[:, dropped].T
        current = direction(rows, columns, cost)
    return lambda new: new @ weights, importance


def ex_lda_pls(values, labels, chen, rank):
    def ends(rows):
        direction = lda_direction(values[rows], labels[rows])
        return direction, pls_path(values[rows], values[rows] @ direction)[0]

    folds = [(train, test, *ends(train)) for train, test in inner_folds(labels)]
    press, hits, lambdas = 0, 0, np.linspace(0, 1, 1001)
    for train, test, _, path in folds:
        scores = (values - values[train].mean(axis=0)) @ path
        slopes = labels[train] @ scores[train] / (scores[train] ** 2).sum(axis=0)
        press += ((scores[test] * slopes + labels[train].mean() - labels[test, None]) ** 2).sum(0)
    count, weights = press.argmin(), 1 / np.bincount(labels)[labels]
    for train, test, direction, path in folds:
        pair = values @ np.column_stack([direction, path[:, count]])
        middle = sum(pair[train[labels[train] == group]].mean(axis=0) for group in (0, 1)) / 2
        called = (pair[test] - middle) @ np.array([1 - lambdas, lambdas]) > 0
        hits += weights[test] @ (called == labels[test, None])
    tied = lambdas[np.isclose(hits, hits.max())]
    blend, (direction, path) = tied[len(tied) // 2], ends(np.arange(len(labels)))
    mixed = blend * path[:, count] + (1 - blend) * direction
    return lambda new: new @ mixed, abs(mixed)


METHODS = {"rf": forest, "pls": pls, "lda": lda, "svm": svm, "ex-lda-pls": ex_lda_pls}


def preprocess(values, train, job):
    if job["chen"]:
        values = values / values.sum(axis=1, keepdims=True)
    elif job["log"]:
        values = np.where(values > 0, values, np.nan)
        values = np.log(np.where(np.isnan(values), np.nanmin(values[train], axis=0) / 5, values))
    return StandardScaler().fit(values[train]).transform(values)


def run_split(values, labels, test, job):
    warnings.simplefilter("ignore")
    started = time.perf_counter()
    train = np.setdiff1d(np.arange(len(labels)), test)
    values = preprocess(values, train, job)
    seconds, areas = {"preprocessing": time.perf_counter() - started}, {}
    for key in job["methods"]:
        started, columns = time.perf_counter(), np.arange(values.shape[1])
        for _ in range(len(columns) if job["work"] == "eliminate" else 1):
            part = values[:, columns]
            score, importance = METHODS[key](
                part[train], labels[train], job["chen"], job["work"] == "rank"
            )
            scores = score(part[test])
            if key not in areas and len(set(labels[test])) == 2:
                areas[key] = roc_auc_score(labels[test], scores)
            columns = np.delete(columns, importance.argmin())
        seconds[key] = time.perf_counter() - started
    return seconds, areas


def run(values, labels, job):
    """Wall seconds, then for each split the seconds and the AUC of each method."""
    with Parallel(job["cores"]) as parallel:
        parallel(delayed(inner_folds)(labels) for _ in range(8))  # start-up is not counted
        started = time.perf_counter()
        outputs = parallel(delayed(run_split)(values, labels, test, job) for test in job["tests"])
        return time.perf_counter() - started, *zip(*outputs, strict=True)
