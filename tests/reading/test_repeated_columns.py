"""Sheets with several columns, or a list of its own, for each sample. All are made up."""

import numpy as np
import pytest

from markerbench.notices import InputError
from tests.reading.tables import groups, notice, read_text
from tests.reading.test_formats import GROUPS, NAMES, VALUES

SAMPLES = ("wt1", "wt2", "ko1", "ko2")


def line(start, template, names=SAMPLES):
    return start + ",".join(template.format(name) for name in names) + "\n"


def body(start, template):
    """A row for each feature. {name} is its name, {x} its place on an axis, {i} the sample's."""
    return "".join(
        start.format(name=name, n=n)
        + ",".join(
            template.format(name=name, x=400 + 10 * n, i=i, value=value, other=value / 8)
            for i, value in enumerate(values)
        )
        + "\n"
        for n, (name, values) in enumerate(zip(NAMES, VALUES.T, strict=True), 1)
    )


def by_sample(start, template):
    return "".join(line(start.format(s), template, v) for s, v in zip(SAMPLES, VALUES, strict=True))


AXIS = ("410", "420", "430")
SHEETS = {
    "endings": (
        line("Compound,", "{0} RT,{0} Height,{0} Peak area")
        + body("{name},", "2.{i},{other},{value}"),
        NAMES,
    ),
    "brackets": (
        line("Compound,", "{0}(normalized),{0}(raw)") + body("{name},", "{other},{value}"),
        NAMES,
    ),
    "names above": (
        line("Compound,", "{},,")
        + line(",", "RT,Symmetry,Area")
        + body("{name},", "2.{i},1.1,{value}"),
        NAMES,
    ),
    "features above": (
        line("Sample,,", "{} Results,", NAMES)
        + line("Name,Type,", "RT,Area", NAMES)
        + by_sample("{},Sample,", "2.5,{}"),
        NAMES,
    ),
    "units below": (
        line("Compound,RT,", "{}") + line(",min,", "Area") + body("{name},2.{n},", "{value}"),
        NAMES,
    ),
    "the same lists": (line("", "Compound,{}") + body("", "{name},{value}"), NAMES),
    "pairs of x and y": (
        line("", "{},") + line("", "Wavelength (nm),Abs") + body("", "{x},{value}"),
        AXIS,
    ),
    "long spectra": (
        "Sample,Wavenumber,Absorbance\n"
        + "".join(
            f"{sample},{x},{value}\n"
            for sample, values in zip(SAMPLES, VALUES, strict=True)
            for x, value in zip(AXIS, values, strict=True)
        ),
        AXIS,
    ),
}


@pytest.mark.parametrize("key", SHEETS)
def test_one_quantity_is_taken(key):
    text, names = SHEETS[key]
    dataset = read_text(text)
    np.testing.assert_array_equal(dataset.values, VALUES)
    assert (dataset.sample_names, dataset.feature_names) == (SAMPLES, names)
    assert groups(dataset) == GROUPS


def test_the_quantity_is_named_and_the_same_when_the_user_says_which_way_round():
    dataset = read_text(SHEETS["endings"][0], samples_in="columns")
    assert dataset.sample_names == SAMPLES
    assert "areas" in notice(dataset, "quantity")


def test_a_group_that_sounds_like_a_quantity_is_a_group():
    labels = ("raw",) * 3 + ("cooked",) * 3
    text = line("Sample,", "s{}", range(6)) + line("Label,", "{}", labels)
    text += "".join(line(f"{name},", f"{10**n}{{}}.5", range(6)) for n, name in enumerate(NAMES))
    assert groups(read_text(text)) == labels


def test_a_table_in_titled_sections_is_one_table():
    sections = zip(NAMES, body("{name},2.{n},", "{value}").splitlines(), strict=True)
    text = "".join(f"Like {name}\n{line('Name,RT,', '{}')}{row}\n\n" for name, row in sections)
    dataset = read_text(text)
    assert (dataset.sample_names, dataset.feature_names) == (SAMPLES, NAMES)


def test_features_that_only_sound_like_quantities_stay():
    names = ("Leaf area", "Root area", "Stem area", "Seed mass", "Root mass", "Fruit mass")
    rows = (
        line(f"{sample},", "{}", range(n, n + 600, 100)) for n, sample in enumerate(SAMPLES, 50)
    )
    assert read_text(line("Sample,", "{}", names) + "".join(rows)).feature_names == names


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            line("", "{},") + line("", "m/z,Intensity") + body("", "{i}{x},{value}"),
            "4 lists side by side.*A3 holds “0410”, but C3 holds “1410”",
        ),
        (line("", "{0} mz,{0} int") + body("", "{i}{x},{value}"), "side by side"),
        (line("", "Compound,{},") + body("", "{name}{i},{value},"), "columns A, D"),
        (
            line("Peak,", "RT,Area")
            + "".join(line(f"{n},", f"{{}}.{n},5{n}0", range(4)) for n in range(1, 6)),
            "side by side",
        ),
        (
            "".join(f"{sample}\nName,RT,Area\nAla,1,5\nGly,2,6\n\n" for sample in SAMPLES),
            "4 tables, one below another",
        ),
        (
            "Sample,mz,Intensity\n" + "".join(f"s{n // 6},{90 + n}.5,{n}00\n" for n in range(18)),
            "each sample's own peaks",
        ),
    ],
    ids=["two headers", "one header", "names", "numbered", "stacked", "long"],
)
def test_lists_that_are_not_aligned_are_refused(text, message):
    with pytest.raises(InputError, match=message):
        read_text(text)
