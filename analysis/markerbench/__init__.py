"""Compare classifiers and find biomarkers in metabolomics and spectroscopy tables."""

__version__ = "0.1.0"
