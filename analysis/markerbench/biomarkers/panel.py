"""A few features and a model on them, with an estimate of how they will do on new samples."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from markerbench.arrays import Indices, Matrix, Vector
from markerbench.biomarkers.assessment import (
    Assessment,
    assess,
    for_both_groups,
    performance_phrase,
)
from markerbench.biomarkers.decision import Aim, Decision
from markerbench.biomarkers.locked import Familiarity, LockedModel
from markerbench.biomarkers.panel_fitting import Recipe, within_one_standard_error
from markerbench.biomarkers.ridge import RIDGE
from markerbench.dataset import Dataset, Roles
from markerbench.design import Cohort, Design
from markerbench.methods import METHODS
from markerbench.methods.base import Contestant
from markerbench.notices import InputError, Notice, counted
from markerbench.options import Options, option
from markerbench.validation.intervals import Estimate
from markerbench.validation.metrics import HeldOut, auc_estimate, auc_parts
from markerbench.validation.runner import Fold, Runner
from markerbench.validation.splits import Plan

SIZES = (1, 2, 3, 4, 5, 6, 8, 10, 15, 20)
MOST_FEATURES = 200
OPTIMISTIC = (
    "Optimistic: the features were picked by hand. If these samples guided that choice, new "
    "samples will do worse."
)


class PanelOptions(Options):
    enabled: bool = option(
        False, "Build a panel", "Choose a few features, test them together and lock the model."
    )
    size: int | None = option(
        None,
        "Features in the panel",
        "Suggested: the fewest whose AUC is within one standard error of the best.",
        minimum=1,
        maximum=MOST_FEATURES,
        unset="Suggested",
    )
    # A name or, where names repeat, a position in the data set.
    features: tuple[str | int, ...] = option(
        (),
        "Pick by hand",
        "Use these features and no others. The estimate is then optimistic.",
        picks="feature",
    )
    method: str = option(
        RIDGE.key,
        "Model",
        "Any other than ridge regression ranks the features in its own way.",
        choices={key: method.label for key, method in {RIDGE.key: RIDGE, **METHODS}.items()},
    )
    threshold: Aim = option(
        "youden",
        "Threshold",
        "Where a sample starts to be called a case. It is chosen on training samples only.",
        choices={
            "youden": "Best balance (Youden)",
            "sensitivity": "A wanted sensitivity",
            "specificity": "A wanted specificity",
        },
    )
    wanted: float = option(
        0.9,
        "Share to aim for",
        "The sensitivity or specificity to aim for, unless the threshold is Youden's.",
        minimum=0.5,
        maximum=1,
    )


@dataclass(frozen=True, eq=False)
class Panel:
    locked: LockedModel  # fitted on all samples, or on the training set that a column names
    assessment: Assessment  # of the whole procedure, the choice of size included
    sizes: Indices
    aucs: tuple[Estimate, ...]  # held out, for each size; the best of them is flattered
    suggested_size: int
    selection_frequencies: Vector  # for each feature of the panel: in how many splits' panels
    summary: str
    notices: tuple[Notice, ...]


@dataclass(frozen=True, eq=False)
class _Attempt:
    size: int
    features: Indices
    scores_by_size: Matrix
    scores: Vector
    decision: Decision


def panel_fits(runner: Runner, plan: Plan, options: PanelOptions) -> int:
    """About how many fits `build_panel` makes, for a progress bar."""
    ranking = options.method != RIDGE.key and not options.features
    outer = len(_sizes(options, runner.prepared.values.shape[1]))
    folds = min(runner.inner_folds, int(runner.cohort.membership.sum(axis=0).min()))
    inner = folds * ((1 if options.size else outer) + ranking)
    return len(plan.splits) * (outer + ranking + inner) + (folds + 1) * (1 + ranking)


def build_panel(
    dataset: Dataset,
    design: Design,
    runner: Runner,
    plan: Plan,
    options: PanelOptions,
    contestants: Mapping[str, Contestant],
) -> Panel:
    """Every choice is made anew in each split of `plan`, and once more on all samples.

    A named test set is there to test one model, so its training set's panel is the one locked.
    """
    cohort, recipe = runner.cohort, panel_recipe(dataset, runner.cohort, options, contestants)
    sizes = _sizes(options, len(runner.prepared.decisions.candidates))
    fixed = min(options.size, sizes[-1]) if options.size and not options.features else None

    def attempt(fold: Fold) -> _Attempt:
        size, decision = recipe.settle(fold, np.array([fixed]) if fixed else sizes)
        columns, _, scores = recipe.models(fold, sizes)
        features = fold.features[columns[:size]]
        return _Attempt(size, features, scores, scores[sizes == size][0], decision)

    attempts = runner.run("Testing panels", plan.splits, attempt)
    held_out = HeldOut.of(plan.splits, cohort)
    curve = tuple(
        auc_estimate(held_out, auc_parts(held_out, for_both_groups(scores)))
        for scores in np.hstack([each.scores_by_size for each in attempts])
    )
    areas = np.array([each.value for each in curve])
    suggested = int(sizes[within_one_standard_error(areas, cohort.membership.sum(axis=0))])
    final = runner.all_rows
    if not plan.scheme.refitted:
        final = plan.splits[0]
        suggested = suggested if fixed else attempts[0].size
    (locked,) = runner.run(
        "Locking the panel",
        [final],
        lambda fold: _lock(dataset, design, fold, recipe, int(fixed or suggested)),
    )
    assessment = assess(
        held_out,
        np.concatenate([each.scores for each in attempts]),
        np.concatenate([each.decision.probabilities(each.scores) for each in attempts]),
        np.concatenate([each.decision.calls(each.scores) for each in attempts]),
        locked.prevalence,
        plan.scheme.refitted,
    )
    notices = [Notice("hand-picked-panel", "warning", OPTIMISTIC)] * locked.hand_picked
    if options.size and fixed and len(locked.features) < options.size:
        message = f"Filtering leaves only {counted(len(locked.features), 'feature')} for the panel."
        notices.append(Notice("smaller-panel", "info", message))
    frequencies = np.mean([np.isin(locked.features, each.features) for each in attempts], axis=0)
    if len(attempts) == 1:
        frequencies[:] = np.nan
    summary = _summary(locked, assessment)
    return Panel(locked, assessment, sizes, curve, suggested, frequencies, summary, tuple(notices))


def panel_recipe(
    dataset: Dataset, cohort: Cohort, options: PanelOptions, contestants: Mapping[str, Contestant]
) -> Recipe:
    """Quick, and raises whatever is wrong with the options, so a run can ask before it starts."""
    if len(cohort.groups) != 2:
        raise InputError(
            f"A panel tells cases from controls, and this comparison has {len(cohort.groups)} "
            "groups. Choose two groups, or switch the panel off."
        )
    available = {RIDGE.key: Contestant(RIDGE, Options()), **contestants}
    if options.method not in available:
        raise InputError(
            f"The panel cannot use “{options.method}”. Choose ridge regression or one of the "
            f"compared methods: {', '.join(available)}."
        )
    if len(options.features) > MOST_FEATURES:
        raise InputError(f"A panel takes at most {MOST_FEATURES} features. Pick fewer.")
    picked = list(dict.fromkeys(_position(dataset, each) for each in options.features))
    return Recipe(
        available[options.method],
        np.array(picked) if picked else None,
        options.threshold,
        options.wanted,
    )


def _sizes(options: PanelOptions, available: int) -> Indices:
    if options.features:
        return np.array([len(set(options.features))])
    return np.unique(np.minimum([*SIZES, options.size or 1], available))


def _position(dataset: Dataset, feature: str | int) -> int:
    if isinstance(feature, int) and 0 <= feature < dataset.n_features:
        return feature
    if isinstance(feature, int) or dataset.feature_names.count(feature) != 1:
        count = counted(dataset.feature_names.count(str(feature)), "feature")
        raise InputError(f"{dataset.name} has {count} called “{feature}”. Pick the panel again.")
    return dataset.feature_names.index(feature)


def _lock(dataset: Dataset, design: Design, fold: Fold, recipe: Recipe, size: int) -> LockedModel:
    if recipe.picked is not None and len(lost := np.setdiff1d(recipe.picked, fold.features)):
        raise InputError(
            f"“{dataset.feature_names[lost[0]]}” is filtered out in preprocessing, so it cannot "
            "be in the panel. Leave it out, or loosen the filters."
        )
    training, (control, case) = fold.training, fold.runner.cohort.groups
    columns, (model,), _ = recipe.models(fold, np.array([size]))
    repeats = len(set(dataset.feature_names)) < dataset.n_features
    return LockedModel(
        trained_on=dataset.name,
        source=replace(dataset.source, paths=()),
        roles=Roles(design.group, design.subject, design.batch, design.order),
        groups=(control, case),
        feature_names=dataset.feature_names,
        feature_annotations=dataset.feature_annotations if repeats else {},
        pipeline=fold.pipeline,
        features=fold.features[columns],
        method=recipe.contestant.method.label,
        model=model,
        decision=recipe.settle(fold, np.array([size]))[1],
        prevalence=float(np.average(training.labels, weights=training.weights(training.labels))),
        familiarity=Familiarity.of(training.space.values[:, columns]),
        hand_picked=recipe.picked is not None,
    )


def _summary(locked: LockedModel, assessment: Assessment) -> str:
    control, case = locked.groups
    works = assessment.metrics["auc"].low > 0.5
    return (
        f"A panel of {counted(len(locked.features), 'feature')} "
        f"{'tells' if works else 'was not shown to tell'} “{case}” from “{control}”: held-out "
        f"{performance_phrase(assessment)}. {OPTIMISTIC * locked.hand_picked}"
    ).strip()
