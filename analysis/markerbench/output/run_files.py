"""The files of a run that need no drawing."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from markerbench.output.cohort_tables import cohort_table, exclusions_table, flow_table
from markerbench.output.files import write_bytes
from markerbench.output.methods_text import SIMULATED, methods_text
from markerbench.output.model_file import save_model
from markerbench.output.project_file import Project, save_project
from markerbench.output.result_tables import all_tables
from markerbench.output.table import Column, Table, write_csv
from markerbench.output.verdict import verdict
from markerbench.output.workbook import write_workbook
from markerbench.results import Results
from markerbench.suffixes import MODEL_SUFFIX, PROJECT_SUFFIX

Writers = dict[str, Callable[[Path], object]]  # by the file's name


def run_tables(results: Results) -> list[Table]:
    excluded = exclusions_table(results.dataset, results.settings.design)
    return [*all_tables(results), cohort_table(results), flow_table(results), excluded]


def plain_files(results: Results) -> Writers:
    writers: Writers = {
        f"{each.name}.csv": partial(write_csv, each) for each in run_tables(results)
    }
    settings = results.settings.model_dump_json(indent=1).encode()
    writers["settings.json"] = partial(write_bytes, settings)
    writers[f"project{PROJECT_SUFFIX}"] = partial(save_project, Project.of(results))
    if results.panel:
        writers[f"model{MODEL_SUFFIX}"] = partial(save_model, results.panel.locked)
    return writers


def write_run_workbook(results: Results, path: Path) -> None:
    text = methods_text(results)
    about = {
        "Data set": results.dataset.name,
        **({"Caution": SIMULATED} if results.dataset.source.simulated else {}),
        "Verdict": verdict(results),
        **text.paragraphs,
        **{f"[{number}]": each for number, each in enumerate(text.references, 1)},
    }
    columns = Column("topic", list(about)), Column("text", list(about.values()))
    write_workbook([Table("about", "About", columns), *run_tables(results)], path)
