import io
import zipfile
from contextlib import suppress

import numpy as np
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from markerbench.notices import InputError
from markerbench.reading import files, read_table
from tests.reading.tables import PLAIN, notice, read_text
from tests.reading.test_formats import MINIATURES, tabbed
from tests.reading.test_repeated_columns import SHEETS


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "empty"),
        (b"\n,,,\n", "empty"),
        (b"Sample,Group,Alanine\n", "only one row"),
        (b"Sample,Group\nS1,a\nS2,b\n", "No measurements"),
        (np.random.default_rng(0).bytes(5000), "neither"),
        (b"\x00\x01\x02" * 99, "neither"),
        (PLAIN[:-12], "cut short"),
        (PLAIN.replace("S3", '"S3'), "row 4 is never closed"),
        (PLAIN.replace("S5,case", "S5,case,late"), "Row 6 has 6 cells"),
        ("," * 100_000 + "\n" * 3000, "limits"),
    ],
    ids=range(10),
)
def test_refusal_names_the_cause(write, content, message):
    with pytest.raises(InputError, match=message):
        read_table(write(content))


def test_a_short_row_is_named():
    assert "3" in notice(read_text(PLAIN.replace(",28.25", "")), "short-rows")


def test_missing_and_oversized_files(write, tmp_path, monkeypatch):
    with pytest.raises(InputError, match="no file"):
        read_table(tmp_path / "absent.csv")
    monkeypatch.setattr(files, "MOST_BYTES", 10)
    with pytest.raises(InputError, match="limit"):
        read_table(write(PLAIN))


def test_truncated_workbook(write):
    whole = write({"S": [["a", 1]]}, "t.xlsx").read_bytes()
    with pytest.raises(InputError, match="cut short"):
        read_table(write(whole[:-200], "t.xlsx"))


def test_zip_bomb(write):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", b" " * 40_000_000)
    with pytest.raises(InputError, match="unpack to 40 MB"):
        read_table(write(packed.getvalue(), "t.xlsx"))


def test_workbook_with_a_distant_cell(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["BZ1000000"] = 1
    book.save(tmp_path / "t.xlsx")
    with pytest.raises(InputError, match="column BZ"):
        read_table(tmp_path / "t.xlsx")


@settings(max_examples=400)
@given(st.sampled_from([PLAIN, *(tabbed(e[0]) for e in (MINIATURES | SHEETS).values())]), st.data())
def test_a_damaged_table_is_read_or_refused_but_never_crashes(text, data):
    start = data.draw(st.integers(0, len(text)))
    end = data.draw(st.integers(start, len(text)))
    with suppress(InputError):
        assert read_text(text[:start] + text[end:]).values.size
