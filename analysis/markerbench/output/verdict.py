"""What a comparison means, in plain sentences."""

from collections.abc import Sequence

from markerbench.notices import listed
from markerbench.output.labels import method_label, p_text
from markerbench.quality import qualified
from markerbench.results import Results
from markerbench.validation.caveats import permutation_notice
from markerbench.validation.evaluation import BASELINE, Evaluation

_LEVEL = 0.05
_FEWEST_PERMUTATIONS = 39  # with fewer, a single lucky shuffle puts p above 0.05


def verdict(results: Results, evaluation: Evaluation | None = None) -> str:
    """Whether the groups can be told apart, and whether any method does it better."""
    return " ".join(verdict_sentences(results, evaluation or results.main))


def verdict_sentences(results: Results, evaluation: Evaluation) -> list[str]:
    first, *rest = _findings(results, evaluation)
    return [qualified(first, results.notices), *rest]


def _findings(results: Results, evaluation: Evaluation) -> list[str]:
    aucs = {key: evaluation.performances[key].metrics["auc"] for key in results.settings.methods}
    ranked = sorted(aucs, key=lambda key: -aucs[key].value)
    best, task = aucs[ranked[0]], _task(results.cohort.groups)
    interval = f"95% interval {best.low:.2f}–{best.high:.2f}"
    working = [key for key in ranked if beats_chance(results, evaluation, key)]
    if not working:
        return [
            f"No method separates {task} reliably better than chance (best AUC {best.value:.2f}, "
            f"{interval}).",
            "Any difference is too weak to show with these samples.",
        ]
    differing = {
        frozenset((pair.first, pair.second))
        for pair in evaluation.comparisons
        if pair.p_value <= _LEVEL
    }
    worse = [key for key in ranked if frozenset((key, working[0])) in differing]
    worse = [key for key in worse if aucs[key].value < aucs[working[0]].value]
    leaders = [key for key in working if key not in worse]
    top, bottom = aucs[leaders[0]], aucs[leaders[-1]]
    if len(leaders) == 1:
        sentences = [
            f"{_names(leaders)} separates {task} (AUC {top.value:.2f}, 95% interval "
            f"{top.low:.2f}–{top.high:.2f})."
        ]
    else:
        span = "–".join(dict.fromkeys([f"{bottom.value:.2f}", f"{top.value:.2f}"]))
        sentences = [
            f"{_names(leaders)} separate {task} (AUC {span}); the data cannot say which of them "
            "is best."
        ]
    if worse:
        verb = "does" if len(worse) == 1 else "do"
        sentences.append(f"{_names(worse)} {verb} worse than {method_label(leaders[0])}.")
    if unsure := [key for key in ranked if key not in working + worse]:
        sentences.append(f"{_names(unsure)} may be no better than chance.")
    baseline = evaluation.performances.get(BASELINE)
    if baseline and baseline.metrics["auc"].low > 0.5:
        beaten = frozenset((leaders[0], BASELINE)) in differing and top.value > baseline.auc.value
        sentences.append(
            f"{'Note that' if beaten else 'But'} {listed(results.covariates)} alone "
            f"{'reaches' if len(results.covariates) == 1 else 'reach'} "
            f"an AUC of {baseline.auc.value:.2f}"
            f"{'' if beaten else ', and the measurements do not clearly improve on that'}."
        )
    return sentences


def beats_chance(results: Results, evaluation: Evaluation, key: str) -> bool:
    """By the permutation test where it ran and could tell, and otherwise by the interval."""
    auc = evaluation.performances[key].metrics["auc"]
    enough = results.settings.validation.permutations >= _FEWEST_PERMUTATIONS
    # Leave one out mixes the batches, or the two sets, so its p does not speak for them.
    by_loo = results.settings.validation.permute_by == "loo"
    comparable = not (by_loo and evaluation.scheme.kind in ("batch", "column"))
    if results.permutation and enough and comparable and evaluation is results.main:
        if results.permutation.methods[key].p_value <= _LEVEL:
            return auc.value > 0.5
        if not permutation_notice(results.permutation, results.cohort):
            return False
    return auc.low > 0.5


def permutation_verdict(results: Results) -> str:
    """Empty if the test was not run."""
    if not results.permutation:
        return ""
    count = results.settings.validation.permutations
    p_values = {key: each.p_value for key, each in results.permutation.methods.items()}
    if 1 / (1 + count) > _LEVEL:
        return f"{count} permutations are too few to show anything. Run 100 or more."
    passed = [key for key, p_value in p_values.items() if p_value <= _LEVEL]
    failed = [key for key in p_values if key not in passed]
    sentences = []
    if passed:
        weakest = max(p_values[key] for key in passed)
        sentences.append(
            f"{_names(passed)} did better on the true groups than on {count:,} shuffles of them "
            f"({p_text(weakest)}{' or less' if len(passed) > 1 and weakest >= 0.001 else ''})."
        )
    if failed and (weakness := permutation_notice(results.permutation, results.cohort)):
        sentences.append(f"The test settles nothing for {_names(failed)}. {weakness.text}")
    elif failed:
        sentences.append(
            f"Shuffled groups often did as well as the true ones for {_names(failed)}."
        )
    return qualified(" ".join(sentences), results.notices)


def _names(keys: Sequence[str]) -> str:
    return listed(map(method_label, keys), most=len(keys))


def _task(groups: tuple[str, ...]) -> str:
    if len(groups) > 2:
        return f"the {len(groups)} groups"
    control, case = (f"group {name}" if len(name) < 3 else name for name in groups)
    return f"{case} from {control}"
