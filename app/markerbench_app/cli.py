"""The batch commands. They call what the window calls, and need no screen."""

import io
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Sequence
from pathlib import Path

from markerbench.biomarkers import predict
from markerbench.dataset import Dataset
from markerbench.design import Design, group_sizes
from markerbench.examples import EXAMPLES
from markerbench.methods import METHODS
from markerbench.notices import InputError, Notice, counted
from markerbench.output.dataset_tables import features_table, samples_table, values_table
from markerbench.output.folder import OutputFolder
from markerbench.output.model_file import load_model
from markerbench.output.panel_tables import external_performance_table, panel_predictions_table
from markerbench.output.project_file import load_project
from markerbench.output.result_tables import notices_table, performance_table
from markerbench.output.table import Table, write_csv
from markerbench.output.verdict import permutation_verdict, verdict
from markerbench.presets import DEPTHS, PRESETS
from markerbench.reading import read_table
from markerbench.settings import Settings
from markerbench.study import compare
from markerbench.suffixes import PROJECT_SUFFIX
from markerbench.validation.progress import Monitor, Progress
from markerbench_app.exporting import run_files
from markerbench_app.screen import require_drawing_libraries


def run(arguments: Sequence[str]) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a Windows pipe cannot carry Greek letters
    options = _parser().parse_args(arguments)
    options.command(options)


def _parser() -> ArgumentParser:
    parser = ArgumentParser(prog="markerbench")
    commands = parser.add_subparsers(required=True)
    files = ArgumentParser(add_help=False)
    files.add_argument(
        "--metadata",
        type=Path,
        action="append",
        default=[],
        metavar="FILE",
        help="a sample sheet to join by name; may be repeated",
    )
    files.add_argument("--sheet", metavar="NAME", help="the workbook's sheet with the values")
    files.add_argument(
        "--samples-in", choices=["rows", "columns"], help="which way round the table is"
    )
    files.add_argument("--decimal", choices=[".", ","], metavar="MARK", help="“.” or “,”")
    files.add_argument(
        "--overwrite",
        action="store_true",
        help="replace files in the output folder that are not untouched earlier results",
    )

    inspect = commands.add_parser(
        "inspect", parents=[files], description="Show how a table is read."
    )
    inspect.set_defaults(command=_inspect)
    inspect.add_argument("table", type=Path)
    inspect.add_argument("--out", type=Path, metavar="DIR", help="write what was read here")

    comparing = commands.add_parser(
        "compare", parents=[files], description="Compare classifiers and list biomarkers."
    )
    comparing.set_defaults(command=_compare)
    source = comparing.add_mutually_exclusive_group(required=True)
    source.add_argument("table", type=Path, nargs="?", help="a table or a project")
    source.add_argument("--example", action="store_true", help="the simulated urine study")
    add = comparing.add_argument
    add("--out", type=Path, required=True, metavar="DIR", help="the folder for the results")
    for key, parameter in Design.parameters().items():
        add(f"--{key}", metavar="COLUMN", help=parameter.help)
    add("--groups", nargs="+", metavar="GROUP", help="the groups to keep, the control first")
    add("--methods", metavar="KEYS", help=f"all, or some of {','.join(METHODS)}")
    add(
        "--cv",
        action="append",
        metavar="SCHEME",
        help="5x10, holdout:0.33x100, loo, batch or column:NAME; may be repeated",
    )
    add("--permutations", type=int, metavar="N", help="rerun the analysis on N shuffles")
    add("--elimination", action="store_true", default=None, help="test ever fewer features")
    add("--panel", metavar="SIZE", help="build and lock a panel of SIZE features, or “auto”")
    add("--adjust", nargs="+", metavar="COLUMN", help="covariates for the per-feature tests")
    add("--figures", action="store_true", help="write every figure as SVG, PDF and PNG")
    add("--report", action="store_true", help="write report.html, report.pdf and tables.xlsx")
    add("--preset", choices=list(PRESETS), help="a whole protocol; other options override it")
    add("--depth", choices=list(DEPTHS), help="how thorough the validation is")
    add("--settings", type=Path, metavar="FILE.json", help="all or part of a settings.json")
    add("--seed", type=int, metavar="N")
    add("--threads", type=int, metavar="N", help="every core by default; changes no result")

    predicting = commands.add_parser(
        "predict", parents=[files], description="Apply a locked panel to a new table."
    )
    predicting.set_defaults(command=_predict)
    predicting.add_argument("model", type=Path)
    predicting.add_argument("table", type=Path)
    predicting.add_argument("--out", type=Path, required=True, metavar="DIR")
    return parser


def _read(options: Namespace, annotations: Sequence[str] = ()) -> Dataset:
    guesses = {key: getattr(options, key) for key in ("sheet", "samples_in", "decimal")}
    return read_table(options.table, options.metadata, annotations=annotations, **guesses)


def _inspect(options: Namespace) -> None:
    dataset = _read(options)
    size = f"{counted(dataset.n_samples, 'sample')} × {counted(dataset.n_features, 'feature')}"
    print(f"{dataset.name}: {dataset.source.format}, {size}")
    if column := dataset.roles.group:
        sizes = (f"{name} ({size})" for name, size in group_sizes(dataset, column).items())
        print(f"Groups in “{column}”: {', '.join(sizes)}")
    print(f"Sample columns: {', '.join(dataset.sample_annotations) or 'none'}")
    _print_notices(dataset.notices)
    if options.out:
        tables = [make(dataset) for make in (values_table, samples_table, features_table)]
        with _output_folder(options, dataset).filling() as folder:
            _write_tables([*tables, notices_table(dataset.notices)], folder)


def _compare(options: Namespace) -> None:
    if options.threads is not None and options.threads < 1:
        raise InputError("--threads must be 1 or more.")
    dataset, settings = _load(options)
    settings = _with_options(settings, options)
    output = _output_folder(options, dataset)
    # Before the long work. All the files are checked again before any is written.
    output.require_free(["performance.csv", "biomarkers.csv", f"project{PROJECT_SUFFIX}"])
    if options.figures or options.report:
        require_drawing_libraries()
        from markerbench_app.launch import ensure_application

        ensure_application(offscreen=True)
    results = compare(dataset, settings, threads=options.threads, monitor=Monitor(_show_progress))
    _show_progress(None)
    with output.filling() as folder:
        for name, write in run_files(results, options.figures, options.report).items():
            write(folder / name)
    print(f"{dataset.name}\n{verdict(results)}\n")
    shown = ("method", "auc", "auc_low", "auc_high", "sensitivity", "specificity", "error")
    _print_table(performance_table(results), shown)
    findings = [permutation_verdict(results), results.biomarkers.summary]
    print("", *filter(None, [*findings, results.panel and results.panel.summary]), sep="\n")
    _print_notices(results.notices)
    print(f"\nThe results are in {options.out}")


def _predict(options: Namespace) -> None:
    model, dataset = load_model(options.model), _read(options)
    predictions = predict(model, dataset)
    tables = [panel_predictions_table(dataset, predictions), notices_table(predictions.notices)]
    if predictions.assessment:
        tables.append(external_performance_table(predictions.assessment))
    with _output_folder(options, dataset).filling() as folder:
        _write_tables(tables, folder)
    print(predictions.summary)
    _print_notices(predictions.notices)


def _load(options: Namespace) -> tuple[Dataset, Settings]:
    if options.example:
        return EXAMPLES["urine"].load(), Settings(design=EXAMPLES["urine"].design)
    if options.table.suffix.lower() == PROJECT_SUFFIX:
        if options.metadata:
            raise InputError("A project holds its own sample sheets. Leave out --metadata.")
        return load_project(options.table).on_show()
    dataset = _read(options, _with_options(Settings(), options).sample_columns())
    return dataset, Settings(design=Design.suggested(dataset))


def _with_options(settings: Settings, options: Namespace) -> Settings:
    def given(**values: object) -> dict[str, object]:
        return {key: value for key, value in values.items() if value is not None}

    if options.preset:
        settings = PRESETS[options.preset].apply(settings)
    if options.settings:
        settings = settings.overlaid_from(options.settings)
    if options.depth:
        settings = DEPTHS[options.depth].apply(settings)
    columns = given(**{key: getattr(options, key) for key in Design.parameters()})
    design = {key: name or None for key, name in columns.items()}  # "" clears a guessed column
    if options.groups or options.group not in (None, settings.design.group):
        design["groups"] = options.groups or ()
    methods = options.methods and [key.strip() for key in options.methods.lower().split(",")]
    return settings.overlaid(
        given(
            design=design,
            methods=list(METHODS) if methods == ["all"] else methods,
            validation=given(
                schemes=options.cv,
                permutations=options.permutations,
                elimination=options.elimination,
            ),
            markers=given(covariates=options.adjust),
            panel=options.panel
            and {"enabled": True, "size": None if options.panel == "auto" else options.panel},
            seed=options.seed,
        )
    )


def _output_folder(options: Namespace, dataset: Dataset) -> OutputFolder:
    named = [getattr(options, key, None) for key in ("table", "model", "settings")]
    inputs = [*map(Path, dataset.source.paths), *filter(None, named)]
    return OutputFolder(options.out, inputs, options.overwrite)


def _write_tables(tables: Iterable[Table], folder: Path) -> None:
    for table in tables:
        write_csv(table, folder / f"{table.name}.csv")


def _print_table(table: Table, keys: Sequence[str]) -> None:
    columns = [[table[key].heading, *map(table[key].shown, range(len(table)))] for key in keys]
    padded = [[cell.ljust(max(map(len, cells))) for cell in cells] for cells in columns]
    for row in zip(*padded, strict=True):
        print("  ".join(row).rstrip())


def _print_notices(notices: Iterable[Notice]) -> None:
    for notice in notices:
        print(f"{'Warning' if notice.severity == 'warning' else 'Note'}: {notice.text}")


def _show_progress(progress: Progress | None) -> None:
    if sys.stderr.isatty():
        text = f"{progress.stage}: {progress.done:,} of {progress.total:,} fits" if progress else ""
        print(f"\r{text:<79}\r", end="", file=sys.stderr)
