"""What can be seen inside a model that was fitted on all samples."""

from dataclasses import dataclass

from markerbench.arrays import Matrix, Vector


@dataclass(frozen=True, eq=False)
class OrthogonalView:
    """Two-group PLS-DA rotated as OPLS-DA. The predictions are the same."""

    predictive_scores: Vector
    orthogonal_scores: Vector  # of the first orthogonal component
    covariances: Vector  # of each feature with the predictive scores: the S-plot's x
    correlations: Vector  # the S-plot's y


@dataclass(frozen=True, eq=False)
class PlsDetails:
    components: int
    scores: Matrix  # samples x components; at least two where the data allow, for plotting
    loadings: Matrix  # features x components
    r2x: Vector  # cumulative, for every number of components tried
    r2y: Vector
    q2: Vector  # 1 - PRESS / total squares over the inner folds; NaN without inner folds
    vip_first: Vector
    vip_cumulative: Vector
    orthogonal: OrthogonalView | None


@dataclass(frozen=True, eq=False)
class ForestDetails:
    error_by_trees: Vector  # out of bag, after 1, 2, ... trees
    out_of_bag_scores: Matrix  # samples x groups; NaN for a sample that no tree left out
    gini_importance: Vector
    permutation_importance: Vector


@dataclass(frozen=True, eq=False)
class BlendDetails:
    """The search for lambda in the first component of ex-LDA-PLS. Rows are one-against-rest tasks.

    Accuracies are balanced when the groups weigh equally.
    """

    lambdas: Vector
    training_accuracy: Matrix  # tasks x lambdas
    inner_accuracy: Matrix  # on inner held-out rows; NaN without inner folds
    chosen: Vector


Details = PlsDetails | ForestDetails | BlendDetails
