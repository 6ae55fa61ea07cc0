"""Data set and settings in, results out: the one entry to the analysis."""

import time
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import partial

import numpy as np

from markerbench.biomarkers import build_panel, list_biomarkers, panel_fits, panel_recipe
from markerbench.dataset import Dataset
from markerbench.design import Design, select_cohort
from markerbench.methods import METHODS
from markerbench.methods.base import Contestant
from markerbench.methods.linear import LinearModel
from markerbench.notices import InputError, Notice
from markerbench.preprocessing import Pipeline, prepare
from markerbench.quality import COVARIATE_PREPROCESSING, check_study, covariate_dataset, qualified
from markerbench.results import FinalModel, Results
from markerbench.settings import Settings
from markerbench.validation import curves, permutation
from markerbench.validation.blas import single_threaded_blas
from markerbench.validation.caveats import evaluation_notices, permutation_notice, tuning_notices
from markerbench.validation.evaluation import BASELINE, Trial, cross_validate, evaluate, try_out
from markerbench.validation.memory import Memory
from markerbench.validation.progress import Monitor
from markerbench.validation.runner import Fold, Runner
from markerbench.validation.schemes import Scheme
from markerbench.validation.splits import Plan, one_partition, plan_splits

__all__ = ["Memory", "Results", "compare", "estimate_seconds"]

_SWEPT_SPLITS = 20
Contestants = Mapping[str, Contestant]


def compare(
    dataset: Dataset,
    settings: Settings | None = None,
    *,
    threads: int | None = None,
    monitor: Monitor | None = None,
    memory: Memory | None = None,
    on_partial: Callable[[Results], object] = lambda _: None,
) -> Results:
    """Run all that the settings ask for. The numbers depend on nothing but the first two arguments.

    `memory` carries work over from an earlier run. `on_partial` gets the results so far whenever
    a slow further stage begins.
    """
    settings = settings or Settings(design=Design.suggested(dataset))
    with single_threaded_blas():
        study = _Study(dataset, settings, threads, monitor or Monitor(), memory or Memory())
        study.runner.monitor.expect(study.count_fits())
        results = study.validate()
        for wanted, stage in [
            (settings.panel.enabled, study.build_panel),
            (settings.validation.permutations, study.permute),
            (settings.validation.elimination, study.eliminate),
            (settings.validation.sweeps, study.sweep),
        ]:
            if wanted:
                on_partial(results)
                results = stage(results)
        return results


def estimate_seconds(
    dataset: Dataset, *alternatives: Settings, monitor: Monitor | None = None
) -> list[float]:
    """Rough run times of settings that differ only in their validation, from one timed split."""
    studies = [_Study(dataset, each, None, monitor or Monitor(), Memory()) for each in alternatives]
    first = studies[0]

    def time_fits(fold: Fold) -> float:
        started = time.thread_time()
        for contestant in first.contestants.values():
            try_out(fold, contestant)
        return (time.thread_time() - started) / len(first.contestants)

    # Twice, because the first time may include loading the kernels.
    per_fit = min(first.runner.run("", first.plans[0].splits[:1], time_fits)[0] for _ in range(2))
    return [
        1.3 * per_fit * study.count_fits(weighted=True) / first.runner.workers for study in studies
    ]


def _in_order(notices: Iterable[Notice]) -> tuple[Notice, ...]:
    """Each once, with the warnings first."""
    return tuple(sorted(dict.fromkeys(notices), key=lambda notice: notice.severity != "warning"))


class _Study:
    def __init__(
        self,
        dataset: Dataset,
        settings: Settings,
        threads: int | None,
        monitor: Monitor,
        memory: Memory,
    ) -> None:
        if not settings.methods:
            raise InputError("Choose at least one method.")
        monitor.begin("Preparing the data")
        design, validation, seed = settings.design, settings.validation, settings.seed
        self.dataset, self.settings, self.contestants = dataset, settings, settings.contestants()
        self.cohort = select_cohort(dataset, design)
        if settings.panel.enabled:  # so that a fault in its options is raised before the long work
            panel_recipe(dataset, self.cohort, settings.panel, self.contestants)
        self.plans = [self._plan(Scheme.parse(text)) for text in validation.schemes]
        self.partition = one_partition(self.plans[0], self.cohort, seed)
        prepared = prepare(dataset, design, settings.preprocessing)
        fitting = validation.priors, validation.inner_folds, seed
        self.runner = Runner(prepared, self.cohort, *fitting, threads, monitor)
        self.memory = memory.within((dataset, design, settings.preprocessing, *fitting))

    def _plan(self, scheme: Scheme) -> Plan:
        settings = self.settings
        return plan_splits(scheme, self.dataset, settings.design, self.cohort, settings.seed)

    def _permutation_plan(self) -> Plan:
        by_loo = self.settings.validation.permute_by == "loo"
        return self._plan(Scheme("loo")) if by_loo else self.partition

    def _sweep_plan(self) -> Plan:
        plan = self.partition if self.plans[0].scheme.kind == "loo" else self.plans[0]
        return replace(plan, splits=plan.splits[:_SWEPT_SPLITS])

    def count_fits(self, weighted: bool = False) -> int:
        """With `weighted`, in units of a fit on all the features."""
        validation, features = self.settings.validation, self.dataset.n_features
        rounds = 1 + sum(len(plan.splits) for plan in self.plans)
        if validation.permutations:
            rounds += (1 + validation.permutations) * (1 + len(self._permutation_plan().splits))
        if validation.elimination:
            sizes = curves.elimination_sizes(features)
            steps = np.sqrt(sizes / features).sum() if weighted else len(sizes)
            rounds += int(steps) * len(self.partition.splits)
        entrants = curves.sweep_entrants(self.contestants, features) if validation.sweeps else {}
        swept = sum(map(len, entrants.values())) * len(self._sweep_plan().splits)
        panel = self.settings.panel
        for_panel = panel_fits(self.runner, self.plans[0], panel) if panel.enabled else 0
        return rounds * len(self.contestants) + swept + for_panel // (10 if weighted else 1)

    def validate(self) -> Results:
        dataset, settings, cohort, runner = self.dataset, self.settings, self.cohort, self.runner
        trials = [
            self.memory.recall(
                (plan.scheme, plan is self.plans[0]),
                self.contestants,
                partial(cross_validate, runner, plan, rank=plan is self.plans[0]),
            )
            for plan in self.plans
        ]
        final = self.memory.recall("final", self.contestants, self._fit_on_all_rows)
        pipeline = final[settings.methods[0]][0]
        importances = np.full((len(final), dataset.n_features), np.nan)
        importances[:, pipeline.features] = [model.importance for _, model in final.values()]
        runner.monitor.begin("Ranking the features")
        biomarkers = list_biomarkers(
            dataset,
            cohort,
            runner.prepared,
            pipeline,
            settings.markers,
            dict(zip(final, importances, strict=True)),
            {
                key: np.array([trial.importance for trial in each if trial.importance is not None])
                for key, each in trials[0].items()
            },
        )
        covariates, baselines = self.memory.once(
            "baseline", settings.validation.schemes, self._baseline
        )
        evaluations = tuple(
            evaluate(runner, plan, own | baseline)
            for plan, own, baseline in zip(self.plans, trials, baselines, strict=True)
        )
        training_size = len(self.plans[0].splits[0].train)
        notices = [
            *check_study(dataset, settings.design, cohort, runner.prepared),
            *cohort.notices,
            *(notice for plan in self.plans for notice in plan.notices),
            *tuning_notices(cohort, self.plans, settings.validation.inner_folds),
            *evaluation_notices(evaluations, training_size, len(pipeline.features)),
            *runner.prepared.notices,
            *biomarkers.notices,
            *dataset.notices,
        ]
        return Results(
            dataset,
            settings,
            cohort,
            pipeline,
            covariates,
            evaluations,
            {key: model for key, (_, model) in final.items()},
            replace(biomarkers, summary=qualified(biomarkers.summary, notices)),
            _in_order(notices),
        )

    def _fit_on_all_rows(self, contestants: Contestants) -> dict[str, tuple[Pipeline, FinalModel]]:
        def work(fold: Fold) -> tuple[Pipeline, FinalModel]:
            fit = fold.fit(list(contestants.values())[fold.split.task])
            weights = None
            if isinstance(fit.model, LinearModel) and len(self.cohort.groups) == 2:
                weights = np.diff(fit.model.discriminants.weights)[:, 0]
            tuned = {key: float(value) for key, value in fit.tuned.items()}
            details = fit.details() if fit.details else None
            return fold.pipeline, FinalModel(tuned, fit.importance(), weights, details)

        tasks = [replace(self.runner.all_rows, task=i) for i in range(len(contestants))]
        return dict(zip(contestants, self.runner.run("Final models", tasks, work), strict=True))

    def _baseline(self) -> tuple[tuple[str, ...], list[dict[str, list[Trial]]]]:
        """The covariates, and what they alone achieve under each scheme."""
        design, method = self.settings.design, METHODS["shrinkage-lda"]
        if table := covariate_dataset(self.dataset, design, self.cohort):
            baseline = {BASELINE: Contestant(method, method.options())}
            try:
                prepared = prepare(table, design, COVARIATE_PREPROCESSING)
                runner = replace(self.runner, prepared=prepared)
                trials = [cross_validate(runner, plan, baseline) for plan in self.plans]
                return tuple(dict.fromkeys(table.feature_annotations["column"])), trials
            except InputError:  # they are constant in some training set, so there is no baseline
                pass
        return (), [{} for _ in self.plans]

    def build_panel(self, results: Results) -> Results:
        design, options = self.settings.design, self.settings.panel
        plan, contestants = self.plans[0], self.contestants
        panel = self.memory.once(
            "panel",
            (plan.scheme, options, contestants.get(options.method)),
            partial(build_panel, self.dataset, design, self.runner, plan, options, contestants),
        )
        return replace(
            results,
            panel=replace(panel, summary=qualified(panel.summary, results.notices)),
            notices=_in_order([*panel.notices, *results.notices]),
        )

    def permute(self, results: Results) -> Results:
        validation, plan = self.settings.validation, self._permutation_plan()
        count, on_classes = validation.permutations, validation.q2_on == "classes"
        labellings = permutation.shuffled_labels(self.cohort, plan, count, self.settings.seed)
        scores = self.memory.recall(
            ("permutation", plan.scheme, count, on_classes),
            self.contestants,
            lambda some: permutation.rerun(self.runner, plan, some, labellings, on_classes),
        )
        correlations = permutation.label_correlations(labellings)
        test = permutation.PermutationTest(plan.scheme, correlations, scores)
        notices = [*results.notices, permutation_notice(test, self.cohort)]
        return replace(results, permutation=test, notices=_in_order(filter(None, notices)))

    def eliminate(self, results: Results) -> Results:
        sizes = curves.elimination_sizes(len(results.features))
        found = self.memory.recall(
            ("elimination", self.partition.scheme),
            self.contestants,
            lambda some: curves.eliminate(self.runner, self.partition, some, sizes),
        )
        return replace(results, elimination=found)

    def sweep(self, results: Results) -> Results:
        entrants = curves.sweep_entrants(self.contestants, len(results.features))
        plan = self._sweep_plan()
        work = partial(curves.sweep, self.runner, plan, entrants)
        return replace(results, sweeps=self.memory.once("sweeps", (plan.scheme, entrants), work))
