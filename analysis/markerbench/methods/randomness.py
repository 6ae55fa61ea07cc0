"""Random numbers inside kernels, whose state is an argument and so belongs to no thread."""

import numpy as np

from markerbench.kernels import kernel


@kernel
def draw_below(state: np.uint64, limit: int) -> tuple[np.uint64, np.uint64]:
    """The next state of Knuth's 64-bit congruential generator, and an integer from its top bits."""
    state = state * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
    return state, ((state >> np.uint64(32)) * np.uint64(limit)) >> np.uint64(32)
