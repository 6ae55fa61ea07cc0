"""A manuscript's Methods, written from what really ran."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import PureWindowsPath

import numpy as np

from markerbench.biomarkers.ridge import RIDGE
from markerbench.methods import METHODS
from markerbench.methods.forest import FOREST
from markerbench.methods.lda_pls import EX_LDA_PLS, LDA_PLS
from markerbench.methods.training import uneven
from markerbench.notices import counted, listed
from markerbench.output.cohort_tables import exclusions_table
from markerbench.output.software import software
from markerbench.preprocessing import citations, describe
from markerbench.results import Results
from markerbench.validation.caveats import permutation_notice
from markerbench.validation.evaluation import BASELINE, MOST_RANKED_SPLITS, Evaluation
from markerbench.validation.intervals import FEWEST_SPLITS
from markerbench.validation.schemes import Scheme

SIMULATED = "These data are simulated. They say nothing about real samples."
_BENJAMINI = (
    "Benjamini Y, Hochberg Y (1995) Controlling the false discovery rate: a practical and "
    "powerful approach to multiple testing. J R Stat Soc B 57:289-300."
)
_DELONG = (
    "DeLong ER, DeLong DM, Clarke-Pearson DL (1988) Comparing the areas under two or more "
    "correlated receiver operating characteristic curves: a nonparametric approach. "
    "Biometrics 44:837-845."
)
_HANLEY = (
    "Hanley JA, McNeil BJ (1982) The meaning and use of the area under a receiver operating "
    "characteristic (ROC) curve. Radiology 143:29-36."
)
_HOLM = (
    "Holm S (1979) A simple sequentially rejective multiple test procedure. "
    "Scand J Statist 6:65-70."
)
_NADEAU = "Nadeau C, Bengio Y (2003) Inference for the generalization error. Mach Learn 52:239-281."


@dataclass(frozen=True)
class MethodsText:
    paragraphs: dict[str, str]  # by heading
    references: tuple[str, ...]  # [1] in the text is the first


def methods_text(results: Results) -> MethodsText:
    writer = _Writer(results)
    parts = {
        "Data": writer.data(),
        "Preprocessing": writer.preprocessing(),
        "Classifiers": writer.classifiers(),
        "Validation": writer.validation(),
        "Biomarkers": writer.biomarkers(),
        "Panel": writer.panel(),
        "Software": writer.provenance(),
    }
    paragraphs = {heading: text for heading, part in parts.items() if (text := " ".join(part))}
    return MethodsText(paragraphs, tuple(writer.references))


def external_test(results: Results) -> str:
    named = [each.scheme.column for each in results.evaluations if each.scheme.kind == "column"]
    if not named:
        return (
            "There was no external test. Every estimate comes from splitting this one data set, "
            "so performance in another cohort or laboratory may be lower."
        )
    return (
        f"The test set named by {_all(f'“{name}”' for name in named)} is part of the same table. "
        "It is an external test only if its samples were collected independently. The biomarker "
        "list and the views of each classifier use all samples, the test set included."
    )


def _all(names: Iterable[str]) -> str:
    items = list(names)
    return listed(items, most=len(items))


def _number(value: float) -> str:
    return f"{value:,.0f}" if value == round(value) else f"{value:.3g}"


def _in_sentence(label: str) -> str:
    """Without a capital that only starts it: "random forest", but "PLS-DA"."""
    return label[0].lower() + label[1:] if re.match("(?!Gini).[a-z]", label) else label


class _Writer:
    def __init__(self, results: Results) -> None:
        self.results, self.settings = results, results.settings
        self.references: dict[str, int] = {}

    def cite(self, *sources: str) -> str:
        numbers = (self.references.setdefault(each, len(self.references) + 1) for each in sources)
        return f"[{', '.join(map(str, numbers))}]"

    def data(self) -> Iterator[str]:
        dataset, cohort = self.results.dataset, self.results.cohort
        if dataset.source.simulated:
            yield "The data were simulated."
        sizes = zip(cohort.groups, np.bincount(cohort.labels), strict=True)
        subjects = f" from {counted(len(cohort.membership), 'subject')}"
        yield (
            f"We analysed {counted(len(cohort.rows), 'sample')}"
            f"{subjects if self.settings.design.subject else ''} in the groups "
            f"{_all(f'“{name}” (n = {size:,})' for name, size in sizes)}."
        )
        if len(cohort.groups) == 2:
            yield f"“{cohort.groups[1]}” was the positive class."
        if any(notice.code == "replicates" for notice in self.results.notices):
            yield "Samples were treated as independent, although some looked like replicates."
        if len(excluded := exclusions_table(dataset, self.settings.design)):
            pairs = zip(excluded["sample"].values, excluded["reason"].values, strict=True)
            names = listed((f"{name} ({reason})" for name, reason in pairs), most=10)
            yield f"We excluded {counted(len(excluded), 'sample')}: {names}."
        yield (
            f"Of {counted(dataset.n_features, 'feature')}, {len(self.results.features):,} passed "
            "the filters when all samples were used."
        )

    def preprocessing(self) -> Iterator[str]:
        *steps, fitting = describe(self.results.preprocessing)
        yield from steps
        yield from self._censoring()
        if sources := citations(self.results.preprocessing):
            yield f"These steps follow published methods {self.cite(*sources)}."
        yield fitting

    def _censoring(self) -> Iterator[str]:
        results = self.results
        if results.dataset.censored is None:
            return
        sides = results.dataset.censored[np.ix_(results.cohort.rows, results.features)]
        if (sides < 0).any() and results.preprocessing.table_kind != "intensities":
            yield "Values marked as below a limit were set to the feature’s training minimum."
        if (sides > 0).any():
            yield "Values marked as above a limit were set to the feature’s training maximum."

    def classifiers(self) -> Iterator[str]:
        keys, validation = self.settings.methods, self.settings.validation
        described = (
            f"{_in_sentence(METHODS[key].label)} {self.cite(METHODS[key].citation)}"
            f"{self._options(key)}"
            for key in keys
        )
        yield f"We {'compared' if len(keys) > 1 else 'used'} {_all(described)}."
        if rebuilt := [METHODS[key].label for key in keys if key in (EX_LDA_PLS.key, LDA_PLS.key)]:
            yield f"The implementation of {_all(rebuilt)} was rebuilt from the paper’s text."
            if len(self.results.cohort.groups) > 2:
                yield "It set each group against the rest; its tuned values are means over groups."
        if any(model.tuned for model in self.results.models.values()):
            yield (
                "Settings that were not fixed were chosen within each training set; tuning used "
                f"inner cross-validation with up to {validation.inner_folds} folds unless stated."
            )
        yield f"Groups were weighted {'equally' if validation.priors == 'equal' else 'by size'}."
        sizes = self.results.cohort.membership.sum(axis=0)
        if FOREST.key in keys and validation.priors == "equal" and uneven(sizes):
            yield (
                "Where a training set’s groups were uneven, the forest’s votes were weighted by "
                "the inverse of each group’s share of the out-of-bag votes."
            )
        if BASELINE in self.results.main.performances:
            yield (
                f"As a baseline, shrinkage LDA was given only {_all(self.results.covariates)}, "
                "on the same splits."
            )

    def _options(self, key: str) -> str:
        options, final = self.settings.options_of(key), self.results.models[key].tuned
        values, phrases = dict(options), []
        for name, parameter in options.parameters().items():
            value, condition = values[name], parameter.only_if
            if condition and values[condition[0]] != condition[1]:
                continue
            if value is None:
                text = parameter.unset.lower()
                if name in final:
                    by_split = self.results.main.performances[key].tuned[name]
                    span = "–".join(dict.fromkeys(map(_number, (by_split.min(), by_split.max()))))
                    text += f", {span} in the splits and {_number(final[name])} on all samples"
            elif isinstance(value, str):
                text = _in_sentence(parameter.choices[value])
            else:
                text = f"{value:g}"
            phrases.append(f"{_in_sentence(parameter.label)}: {text}")
        return f" ({'; '.join(phrases)})" if phrases else ""

    def validation(self) -> Iterator[str]:
        results, validation = self.results, self.settings.validation
        first, *others = results.evaluations
        yield f"Performance was estimated by {self._scheme(first.scheme)}."
        if len(self.settings.methods) > 1:
            yield "All classifiers shared the same splits."
        if self.settings.design.subject:
            yield "A subject’s samples were never split between training and testing."
        if len(results.cohort.groups) > 2:
            yield "Each group was set against the rest, and the AUCs were averaged."
        yield from self._intervals(first)
        for other in others:
            yield f"We also used {self._scheme(other.scheme)}."
            if other.held_out.mode != first.held_out.mode:
                yield from self._intervals(other)
        if len(self.settings.methods) > 1:
            yield (
                "Pairs of classifiers were compared by two-sided t-tests of the difference in "
                "AUC, with its variance estimated in the same way, and p-values were adjusted by "
                f"Holm’s method {self.cite(_HOLM)}."
            )
        if results.permutation:
            yield (
                "For the permutation test, fitting and tuning were repeated on "
                f"{counted(validation.permutations, 'shuffle')} of the groups that respected the "
                f"design, using {self._scheme(results.permutation.scheme)}; p is the share of "
                "labellings, the true one included, whose held-out AUC was at least the true one."
            )
            if weakness := permutation_notice(results.permutation, results.cohort):
                yield weakness.message
        if results.elimination:
            yield (
                "For the error against the number of features, each classifier ranked and "
                "dropped features recursively within each training set."
            )
        if results.sweeps:
            yield "Accuracy was also traced over fixed numbers of components."
        yield external_test(results)

    def _scheme(self, scheme: Scheme) -> str:
        times = f" repeated {scheme.repeats:,} times" if scheme.repeats > 1 else ""
        unit = "subject" if self.settings.design.subject else "sample"
        return {
            "kfold": f"stratified {scheme.folds}-fold cross-validation{times}",
            "holdout": f"a stratified random holdout of {100 * scheme.fraction:g}% of "
            f"{unit}s{times}",
            "loo": f"leave-one-{unit}-out cross-validation",
            "batch": "leave-one-batch-out cross-validation",
            "column": f"the training and test sets named in the column “{scheme.column}”",
        }[scheme.kind]

    def _intervals(self, evaluation: Evaluation) -> Iterator[str]:
        mode = evaluation.held_out.mode
        how = {
            "averaged": "averaged over the splits",
            "pooled": "computed from the pooled held-out scores",
            "single": "computed on the test set",
        }[mode]
        variance = (
            f"the corrected resampled variance {self.cite(_NADEAU)}"
            if mode == "averaged"
            else f"DeLong’s variance over subjects {self.cite(_DELONG)}"
        )
        if mode == "averaged" and len(evaluation.held_out.bounds) <= FEWEST_SPLITS:
            variance += f" or, if larger, DeLong’s {self.cite(_DELONG)}"
        if mode != "single":
            variance += ", inflated because training sets overlap"
        yield (
            f"The area under the ROC curve (AUC) was {how}. Its 95% interval is a Wilson interval "
            f"based on {variance}, and is never narrower than the number of subjects allows "
            f"{self.cite(_HANLEY)}."
        )

    def biomarkers(self) -> Iterator[str]:
        found, keys = self.results.biomarkers, self.settings.methods
        yield (
            f"Each feature was tested on all samples by {found.test}, and the false discovery "
            f"rate was controlled by the Benjamini–Hochberg procedure {self.cite(_BENJAMINI)}."
        )
        untested = ("subjects-untested", "covariate-missing")
        yield from (notice.message for notice in found.notices if notice.code in untested)
        if not np.isnan(found.latent_q_values).all():
            yield (
                "A second, latent-adjusted test first removed factors of variation that many "
                "features share, estimated from the residuals."
            )
        yield f"Evidence was graded as follows. {found.rule}"
        measures = _all(
            f"{_in_sentence(METHODS[key].ranked_by(self.settings.options_of(key)))} for "
            f"{_in_sentence(METHODS[key].label)}"
            for key in keys
        )
        yield f"Features were ranked by {measures}."
        if len(keys) > 1:
            but = ", without that of LDA" if "lda" in keys else ""
            yield f"The consensus is the geometric mean of these ranks{but}."
        if not np.isnan(found.stability):
            many = len(self.results.main.held_out.bounds) - 1 > MOST_RANKED_SPLITS
            yield (
                "Selection frequency is the share of training sets"
                f"{f' (at most {MOST_RANKED_SPLITS}, evenly spaced)' if many else ''} in which a "
                f"feature was among the top {found.top}."
            )

    def panel(self) -> Iterator[str]:
        if not self.results.panel:
            return
        options, locked = self.settings.panel, self.results.panel.locked
        size, model = counted(len(locked.features), "feature"), _in_sentence(locked.method)
        if options.method == RIDGE.key:
            model += f" {self.cite(RIDGE.citation)}"
        if locked.hand_picked:
            yield (
                f"A panel of {size} was picked by the analyst and fitted by {model}. That choice "
                "was not cross-validated, so the panel’s estimated performance may be optimistic."
            )
        else:
            how = "forward selection" if options.method == RIDGE.key else "the model’s own ranking"
            yield f"A panel of {size} was chosen by {how} and fitted by {model}."
            if options.size is None:
                yield "Its size was the smallest with an AUC within one standard error of the best."
        aim = (
            "to maximise Youden’s index"
            if options.threshold == "youden"
            else f"for a {options.threshold} of {100 * options.wanted:g}%"
        )
        yield (
            "Probabilities were calibrated on inner held-out scores, and the threshold was set "
            f"on them {aim}."
        )
        if self.results.main.scheme.kind == "column":
            yield "The panel was built on the training set alone, and then applied to the test set."
        else:
            yield (
                "To estimate performance, every automatic choice was made anew within each "
                "training set. The final panel was fitted on all samples."
            )

    def provenance(self) -> Iterator[str]:
        source = self.results.dataset.source
        yield f"{software(self.results)} The random seed was {self.settings.seed}."
        if source.sha256:
            name = f", {PureWindowsPath(source.paths[0]).name}," if source.paths else ""
            yield f"The input{name} has the SHA-256 checksum {source.sha256}."
        if source.credit:
            yield f"Source of the data: {source.credit.rstrip('.')}."
