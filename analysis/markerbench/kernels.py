"""How hot loops are compiled."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


def _compiler(**options: Any) -> Callable[[Function], Function]:
    """Compiles on first use, keeps the result on disk, and lets other threads run meanwhile."""
    compiler = numba.njit(nogil=True, cache=True, error_model="numpy", **options)
    return cast(Callable[[Function], Function], compiler)


kernel = _compiler()
# For the steps of a kernel: passing arrays to a real call costs more than a short loop over them.
inlined = _compiler(forceinline=True)
# Its sums may be reordered, so that they use the CPU's vector units.
vector_kernel = _compiler(fastmath={"reassoc", "contract", "nsz"})
