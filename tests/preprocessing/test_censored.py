import numpy as np
import pytest

from markerbench.design import Design
from markerbench.preprocessing import Preprocessing, fit_pipeline, prepare, prepare_new
from markerbench.reading import read_table

TABLE = """Sample,Group,Citrate,Lactate
a,x,10,7
b,y,20,8
c,x,> ULOQ,9
d,y,40,< LOD
e,x,900,1
f,y,>500,n.d.
g,x,,
"""


@pytest.mark.parametrize(
    ("kind", "low", "gaps"), [("intensities", 1.4, [2, 1.4]), ("logged", 7, [30, 7.5])]
)
def test_cells_beyond_a_limit_stay_on_their_side_of_the_training_values(tmp_path, kind, low, gaps):
    (tmp_path / "table.csv").write_text(TABLE)
    dataset = read_table(tmp_path / "table.csv")
    prepared = prepare(dataset, Design(), Preprocessing(table_kind=kind))
    pipeline = fit_pipeline(prepared, np.arange(4), smallest_group=2)
    for each in (prepared, prepare_new(pipeline, dataset, Design(), np.arange(2))):
        values = pipeline.apply(each, np.array([2, 3, 5, 6]), through="imputed")
        np.testing.assert_allclose(values, [[40, 9], [40, low], [40, low], gaps])
