"""The endings of the files that the app opens. Its file dialog needs them before all else loads."""

TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".tabular", ".mztab", ".xlsx", ".xlsm", ".xls", ".ods")
PROJECT_SUFFIX = ".mbench"
MODEL_SUFFIX = ".mbmodel"
