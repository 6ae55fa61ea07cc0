import numpy as np
import pytest
from chemotools.scatter import MultiplicativeScatterCorrection
from numpy.testing import assert_allclose
from scipy.stats import zscore

from markerbench.notices import InputError
from markerbench.preprocessing import Preprocessing
from tests.preprocessing.tables import fitted, processed, spectra, table, with_values


def test_cropping_takes_its_limits_in_either_order():
    dataset = spectra()
    for low, high in ((700, 1000), (1000, 700)):
        features = fitted(dataset, crop_from=low, crop_to=high)[1].features
        assert_allclose(dataset.axis[features], np.arange(1000, 699, -10))
    with pytest.raises(InputError, match="from 600 to 1800"):
        fitted(dataset, crop_from=2000)


def test_the_baseline_matches_the_published_algorithm():
    dataset = spectra(4)
    differences = np.diff(np.eye(dataset.n_features), 2, axis=0)
    results = processed(dataset, "transformed", baseline=True, baseline_stiffness=4)
    for spectrum, result in zip(dataset.values, results, strict=True):
        weights = np.ones_like(spectrum)
        for _ in range(50):
            system = np.diag(weights) + 1e4 * differences.T @ differences
            rest = spectrum - np.linalg.solve(system, weights * spectrum)
            mean, spread = rest[rest < 0].mean(), rest[rest < 0].std()
            previous, weights = weights, (1 - np.tanh((rest - 2 * spread + mean) / spread)) / 2
            if np.linalg.norm(weights - previous) < 0.01 * np.linalg.norm(previous):
                break
        assert_allclose(result, rest, atol=1e-8)
    assert abs(results[:, :15]).max() < 0.1  # no peak here, on a background of 2 to 7


@pytest.mark.parametrize("derivative", [0, 1, 2])
def test_savitzky_golay_is_exact_on_parabolas(derivative):
    points = np.arange(40)
    parabolas = [np.polynomial.Polynomial(each) for each in ([1, 2, 3], [0, -1, 2], [5, 7, -1])]
    result = processed(
        table([parabola(points) for parabola in parabolas], axis=points * 1.0),
        "transformed",
        smallest_group=1,
        smoothing=True,
        derivative=derivative,
    )
    assert_allclose(result, [each.deriv(derivative)(points) for each in parabolas], atol=1e-8)


def test_smoothing_uses_the_published_five_point_weights():
    dataset = spectra()
    result = processed(dataset, "transformed", smoothing=True, smoothing_window=5)
    weights = np.array([-3, 12, 17, 12, -3]) / 35
    assert_allclose(result[0, 2:-2], np.convolve(dataset.values[0], weights, "valid"))


def test_an_even_or_overlong_window_is_refused():
    with pytest.raises(InputError, match="odd number"):
        Preprocessing().changed(smoothing=True, smoothing_window=10)
    with pytest.raises(InputError, match="at least 11 points"):
        fitted(spectra(), smoothing=True, crop_to=650)


def test_snv_bridges_gaps_and_survives_a_flat_spectrum():
    dataset = spectra()
    values = dataset.values.copy()
    values[1, 5] = values[1, [4, 6]].mean()
    expected = zscore(values, axis=1)
    values[0], expected[0], values[1, 5] = 0.1, 0, np.nan
    result = processed(with_values(dataset, values), "transformed", scatter="snv")
    assert_allclose(result, expected)


def test_msc_matches_chemotools_with_the_training_mean_as_reference():
    dataset = spectra()
    expected = MultiplicativeScatterCorrection().fit(dataset.values[:12]).transform(dataset.values)
    assert_allclose(processed(dataset, "transformed", train=range(12), scatter="msc"), expected)
