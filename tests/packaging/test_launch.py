import subprocess
import sys

# In a process of its own, since it needs the app's own QApplication and exception hook.
SCRIPT = """
from pathlib import Path
from PySide6.QtCore import QSettings
from PySide6.QtGui import QFileOpenEvent
from markerbench_app import log
from markerbench_app.launch import attend, ensure_application
from markerbench_app.self_test.studies import write_tables
from markerbench_app.window import Window

QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(Path.cwd()))
log.write_to(Path.cwd())
application = ensure_application(offscreen=True)
window = Window()
attend(application, window)
application.sendEvent(application, QFileOpenEvent(str(write_tables(Path.cwd())[0])))
window.session.opened.connect(lambda: 1 / 0)
window.session.failed.connect(lambda: application.exit())
application.exec()
window.session.jobs.close()
print(window.session.workspace.current.dataset.n_samples, window.fault.isVisible())
print(window.fault.details.toPlainText())
"""


def test_a_file_event_opens_and_an_uncaught_fault_is_shown_and_logged_with_the_work_kept(tmp_path):
    command = [sys.executable, "-c", SCRIPT]
    printed = subprocess.check_output(command, cwd=tmp_path, text=True, timeout=300)
    assert printed.startswith("12 True") and "ZeroDivisionError" in printed
    assert "ZeroDivisionError" in (tmp_path / "markerbench.log").read_text()
