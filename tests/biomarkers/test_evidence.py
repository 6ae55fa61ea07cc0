import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from benchmarks import markers
from markerbench.biomarkers.contrast import Observations, benjamini_hochberg, contrast_groups
from markerbench.biomarkers.evidence import weigh_evidence
from markerbench.notices import InputError
from tests.biomarkers.studies import biomarkers_of, correlated, dataset_of


def noise(samples, features=6, seed=0):
    return np.random.default_rng(seed).normal(size=(samples, features))


def nested_f(values, reduced, full):
    """The p-value for what the full least-squares model adds to the reduced one."""
    (loose, few), (tight, many) = (
        (((values - x @ np.linalg.lstsq(x, values)[0]) ** 2).sum(0), np.linalg.matrix_rank(x))
        for x in (reduced, full)
    )
    ratio = (loose - tight) / (many - few) / (tight / (len(values) - many))
    return stats.f.sf(ratio, many - few, len(values) - many)


def indicators(keys):
    return np.eye(keys.max() + 1)[keys]


def test_two_groups_get_welch_and_benjamini_hochberg():
    labels = np.repeat([0, 1], [9, 14])
    values = noise(23) * (1 + labels[:, None])
    found = biomarkers_of(dataset_of(values, labels))
    expected = stats.ttest_ind(values[:9], values[9:], equal_var=False).pvalue
    assert found.test == "Welch’s t-test"
    assert_allclose(found.p_values, expected)
    assert_allclose(found.q_values, stats.false_discovery_control(expected))


def test_very_uneven_groups_get_the_more_cautious_t_test():
    values = noise(40, 30)
    found = biomarkers_of(dataset_of(values, np.repeat([0, 1], [32, 8])))
    both = [stats.ttest_ind(values[:32], values[32:], equal_var=same).pvalue for same in (0, 1)]
    assert_allclose(found.p_values, np.max(both, axis=0))
    assert "Student" in found.rule


def test_several_uneven_groups_get_the_more_cautious_anova():
    labels = np.repeat([0, 1, 2], [24, 16, 9])
    values = noise(49, 30)
    found = biomarkers_of(dataset_of(values, labels))
    groups = [values[labels == label] for label in range(3)]
    both = [stats.f_oneway(*groups, equal_var=same).pvalue for same in (False, True)]
    assert_allclose(found.p_values, np.max(both, axis=0))
    assert "Welch" in found.rule


def test_a_tiny_group_does_not_hide_a_difference_between_large_ones():
    labels = np.repeat([0, 1, 2], [40, 40, 2])
    values = noise(82, 200) + 1.5 * np.outer(labels == 1, np.arange(200) < 5)
    assert biomarkers_of(dataset_of(values, labels)).grades[:5] == ("strong",) * 5


@pytest.mark.parametrize(("sizes", "covariates"), [((80, 20), 2), ((60, 30), 1), ((40, 40, 10), 0)])
def test_a_small_group_that_only_varies_more_is_not_listed(sizes, covariates):
    labels = np.repeat(np.arange(len(sizes)), sizes)
    rows, listed = np.arange(len(labels)), 0
    for seed in range(40):
        values = noise(len(rows), 100, seed) * np.where(labels == labels.max(), 2, 1)[:, None]
        observed = Observations.of(values, labels, rows, noise(len(rows), covariates, seed + 99))
        evidence = weigh_evidence(observed)
        listed += (evidence.strong | evidence.supported).any()
    assert listed <= 7


def test_untested_features_do_not_count_towards_q():
    q_values = benjamini_hochberg(np.array([0.01, np.nan, 0.5]))
    assert_allclose(q_values, [0.02, np.nan, 0.5])


@pytest.mark.parametrize("unpaired", [0, 4])
def test_pairs_are_matched_by_subject_in_any_row_order(unpaired):
    subjects = np.r_[np.arange(20 + unpaired), np.arange(20)]
    labels = np.repeat([0, 1], [20 + unpaired, 20])
    values = noise(len(labels)) + 3 * noise(24, seed=1)[subjects]
    before, after = values[:20], values[-20:]
    mixed = np.random.default_rng(2).permutation(len(labels))
    dataset = dataset_of(values[mixed], labels[mixed], subjects[mixed])
    found = biomarkers_of(dataset)
    assert found.test == "paired t-test"
    assert_allclose(found.p_values, stats.ttest_rel(after, before).pvalue)
    assert_allclose(found.differences, (after - before).mean(axis=0))
    assert ("subjects-untested" in [each.code for each in found.notices]) == bool(unpaired)
    signed = stats.wilcoxon(after, before, correction=True, method="asymptotic").pvalue
    assert_allclose(biomarkers_of(dataset, test="rank").p_values, signed)


def test_one_stray_pair_does_not_make_a_study_paired():
    values, labels = noise(30), np.arange(30) % 2
    found = biomarkers_of(dataset_of(values, labels, np.maximum(np.arange(30), 1)))
    assert_allclose(found.p_values, stats.ttest_ind(values[2::2], values[3::2]).pvalue)


def test_replicates_count_as_one_subject():
    subjects = np.arange(12).repeat(3)
    values = noise(12)[subjects] + 0.1 * noise(36, seed=1)
    means = values.reshape(12, 3, -1).mean(axis=1)
    found = biomarkers_of(dataset_of(values, subjects % 2, subjects))
    assert_allclose(found.p_values, stats.ttest_ind(means[::2], means[1::2], equal_var=False)[1])


def test_several_groups_and_rank_tests():
    values, labels = noise(31).round(1), np.arange(31) % 3
    groups = [values[labels == label] for label in range(3)]
    dataset = dataset_of(values, labels)
    assert_allclose(biomarkers_of(dataset).p_values, stats.f_oneway(*groups).pvalue)
    assert_allclose(biomarkers_of(dataset, test="rank").p_values, stats.kruskal(*groups).pvalue)
    two = biomarkers_of(dataset_of(values[labels < 2], labels[labels < 2]), test="rank")
    assert_allclose(two.p_values, stats.mannwhitneyu(*groups[:2], method="asymptotic").pvalue)


def test_repeated_measures_anova():
    subjects, labels = np.divmod(np.arange(30), 3)
    values = noise(30) + 2 * noise(10, seed=1)[subjects]
    found = biomarkers_of(dataset_of(values, labels, subjects))
    own = indicators(subjects)
    assert found.test == "repeated-measures ANOVA"
    assert_allclose(found.p_values, nested_f(values, own, np.c_[own, indicators(labels)]))


@pytest.mark.parametrize("correlation", [0, 0.5, 0.95])
@pytest.mark.parametrize("singles", [[0] * 12 + [1] * 9, [2] * 15], ids=["partly", "third group"])
def test_mixed_designs_keep_their_error_rate(singles, correlation):
    labels = np.r_[np.arange(24) % 2, singles]
    subjects = np.r_[np.arange(24) // 2, 12 + np.arange(len(singles))]
    own = noise(40, 20_000, seed=1)[subjects]
    values = np.sqrt(correlation) * own + np.sqrt(1 - correlation) * noise(len(labels), 20_000)
    p_values = contrast_groups(Observations.of(values, labels, subjects), pooled=True).p_values()
    assert 0.04 < (p_values < 0.05).mean() < 0.06
    assert (p_values < 0.001).mean() < 0.002


def test_covariates_are_numbers_or_categories_and_gaps_are_left_out():
    labels, site = np.arange(40) % 2, np.arange(40) // 14
    age = (50 + 10 * noise(40, seed=1)[:, 0] + 8 * labels).round(1)
    values = noise(40) + age[:, None] / 10 - 5
    dataset = dataset_of(values, labels, age=["NA", *age[1:]], site=site + 1)
    found = biomarkers_of(dataset, covariates=("age", "site"))
    reduced = np.c_[age, indicators(site)][1:]
    assert_allclose(found.p_values, nested_f(values[1:], reduced, np.c_[reduced, labels[1:]]))
    assert found.test == "ANCOVA, adjusted for “age” (a number) and “site” (3 categories)"
    assert "s0" in found.notices[0].message


def test_pairs_are_adjusted_by_the_slope_within_subjects():
    subjects, labels = np.divmod(np.arange(50), 2)
    build = noise(25, seed=1)[subjects, 0]
    weight = build + noise(50, seed=2)[:, 0] + labels
    values = noise(50) + (weight + 2 * build)[:, None]
    dataset = dataset_of(values, labels, subjects, weight=weight, sex=subjects % 2)
    reduced = np.c_[weight, indicators(subjects)]
    found = biomarkers_of(dataset, covariates=("weight", "sex"))
    assert_allclose(found.p_values, nested_f(values, reduced, np.c_[reduced, labels]))


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        (["a", "b"] * 10, "say the same as the groups"),
        ([*range(19), "12 y"], "mixes numbers with text"),
        ([""] * 20, "is empty"),
        (["1.5", ""] * 10, "fewer than two subjects"),
    ],
)
def test_useless_covariates_are_refused(cells, cause):
    with pytest.raises(InputError, match=cause):
        biomarkers_of(dataset_of(noise(20), np.arange(20) % 2, x=cells), covariates=("x",))


@pytest.mark.parametrize("ranks", [False, True])
def test_degenerate_features_and_the_smallest_study(ranks):
    for samples in (4, 40):
        labels = np.arange(samples) % 2
        values = np.c_[np.full(samples, 0.1), labels, noise(samples, 25)]
        evidence = weigh_evidence(Observations.of(values, labels, np.arange(samples)), ranks)
        assert np.isnan(evidence.p_values[0])
        assert evidence.p_values[1] == np.nanmin(evidence.p_values)


def graded_rates(shifts, runs):
    rng, labels, rates = np.random.default_rng(5), np.arange(100) % 2, []
    for _ in range(runs):
        values = correlated(rng, 100, len(shifts)) + labels[:, None] * shifts
        evidence = weigh_evidence(Observations.of(values, labels, np.arange(100)))
        graded, true = evidence.strong | evidence.supported, shifts != 0
        false = (graded & ~true).sum() / max(1, graded.sum())
        rates.append([evidence.strong[true].sum(), graded[true].sum(), false])
    return np.mean(rates, axis=0)


def test_twice_the_recall_of_the_t_test_in_real_studies(reference_data):
    studies = [markers.study_values(reference_data / "studies" / each) for each in markers.STUDIES]
    strong, graded = markers.measure(
        studies, markers.SCENARIOS[0], 0.6, 160, np.random.default_rng(0)
    )
    assert graded[0] >= 2 * strong[0] > 0
    assert graded[1] <= 0.1


def test_the_graded_list_finds_most_markers_that_shared_variation_hides():
    strong, graded, false = graded_rates(np.r_[[0.6, -0.6] * 4, np.zeros(142)], runs=40)
    assert graded - strong > (8 - strong) / 2
    assert false <= 0.1


def test_the_graded_list_is_mostly_empty_without_signal():
    assert graded_rates(np.zeros(60), runs=150)[2] <= 0.1


def test_latent_q_ignores_the_order_of_columns():
    values, labels = correlated(np.random.default_rng(0), 40, 50), np.arange(40) % 2
    forward, backward = (biomarkers_of(dataset_of(x, labels)) for x in (values, values[:, ::-1]))
    assert np.isfinite(forward.latent_q_values).all()
    assert_allclose(forward.latent_q_values, backward.latent_q_values[::-1])


@pytest.mark.parametrize(("samples", "features", "groups"), [(18, 50, 2), (60, 19, 2), (60, 50, 3)])
def test_the_latent_test_stands_down_outside_its_limits(samples, features, groups):
    found = biomarkers_of(dataset_of(noise(samples, features), np.arange(samples) % groups))
    assert np.isnan(found.latent_q_values).all()
    assert "no-latent-test" in [each.code for each in found.notices]
    assert "Supported" not in found.rule
