import json
import os
import subprocess
import sys

from markerbench.examples import EXAMPLES
from markerbench.methods import METHODS
from markerbench_app.main import main
from markerbench_app.self_test.studies import STUDIES

# The whole tour takes a minute, so packaging/verify.py runs it. This runs a part, with a fault.
SHORT_TOUR = """
import sys
from PySide6.QtCore import QTimer
from markerbench_app.main import main
from markerbench_app.self_test.tour import Tour

def steps(tour, whole=Tour.steps):
    chosen = dict(whole(tour))

    def fault_in_a_slot():
        QTimer.singleShot(0, lambda: 1 / 0)
        chosen["Start page"]()

    yield "Fault", fault_in_a_slot
    yield from ((name, chosen[name]) for name in ("Excel and CSV import", "Study wine", "Project"))

Tour.steps = steps
sys.exit(main(["--self-test", "out"]))
"""


def test_a_fault_fails_the_self_test_which_goes_on_and_spares_the_users_settings(tmp_path):
    env = os.environ | {"XDG_CONFIG_HOME": str(tmp_path / "config")}
    done = subprocess.run([sys.executable, "-c", SHORT_TOUR], cwd=tmp_path, env=env)
    record = json.loads((tmp_path / "out/self-test.json").read_text())
    fault, *others = (step["error"] for step in record["steps"])
    assert done.returncode == 1 and not record["passed"]
    assert "ZeroDivisionError" in fault and others == ["", "", ""]
    assert max(record["numbers"]["wine/performance/auc"]) > 0.95
    assert not (tmp_path / "config/Markerbench").exists()


def test_a_folder_in_use_is_refused(tmp_path, capsys):
    (tmp_path / "mine.csv").write_text("kept")
    assert main(["--self-test", str(tmp_path)]) == 1
    assert "not empty" in capsys.readouterr().err
    assert [path.name for path in tmp_path.iterdir()] == ["mine.csv"]


def test_every_example_meets_every_method():
    met = {
        (study.example.title, key) for study in STUDIES.values() for key in study.settings.methods
    }
    assert met == {(example.title, key) for example in EXAMPLES.values() for key in METHODS}
