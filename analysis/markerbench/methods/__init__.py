"""The classifiers. A new one is a file that declares a `Method`, and a line here."""

from typing import Any

from markerbench.methods.base import Method
from markerbench.methods.forest import FOREST
from markerbench.methods.lda import LDA
from markerbench.methods.lda_pls import EX_LDA_PLS, LDA_PLS
from markerbench.methods.pca_lda import PCA_LDA
from markerbench.methods.pls import PLS
from markerbench.methods.pls_lda import PLS_LDA
from markerbench.methods.shrinkage_lda import SHRINKAGE_LDA
from markerbench.methods.svm import SVM

_ALL: list[Method[Any]] = [
    FOREST,
    PLS,
    LDA,
    SVM,
    EX_LDA_PLS,
    LDA_PLS,
    PLS_LDA,
    SHRINKAGE_LDA,
    PCA_LDA,
]
METHODS = {method.key: method for method in _ALL}
