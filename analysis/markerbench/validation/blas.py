"""One thread for BLAS, since the folds already run side by side."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache

from threadpoolctl import ThreadpoolController

_blas_lock = threading.Lock()
_blas_users: list[None] = []
_blas_limit = ExitStack()
_controller = cache(ThreadpoolController)


@contextmanager
def single_threaded_blas() -> Iterator[None]:
    """The limit is process-wide, so it is lifted only when the last overlapping run ends."""
    with _blas_lock:
        if not _blas_users:
            _blas_limit.enter_context(_controller().limit(limits=1, user_api="blas"))
        _blas_users.append(None)
    try:
        yield
    finally:
        with _blas_lock:
            _blas_users.pop()
            if not _blas_users:
                _blas_limit.close()
