"""Work kept from one run to the next, so that a changed setting redoes only what it touches."""

from collections.abc import Callable, Hashable, Mapping
from typing import Any, TypeVar

Asked = TypeVar("Asked")
T = TypeVar("T")


class Memory:
    """Each method's results depend on no other method, which is why they can be reused singly."""

    def __init__(self) -> None:
        self._context: Hashable = None
        self._kept: dict[Hashable, tuple[object, Any]] = {}

    def within(self, context: Hashable) -> "Memory":
        """A memory for one run, sharing this one's store if `context` is the same as last time."""
        if context != self._context:
            self._context, self._kept = context, {}
        run = Memory()
        run._kept = self._kept
        return run

    def recall(
        self,
        stage: Hashable,
        contestants: Mapping[str, Asked],
        compute: Callable[[Mapping[str, Asked]], Mapping[str, T]],
    ) -> dict[str, T]:
        """`compute` is given only the contestants whose result at this stage is not yet known."""
        known = {key: self._kept[stage, key] for key in contestants if (stage, key) in self._kept}
        results = {key: result for key, (by, result) in known.items() if by == contestants[key]}
        if missing := {key: each for key, each in contestants.items() if key not in results}:
            results |= compute(missing)
        self._kept |= {(stage, key): (contestants[key], results[key]) for key in missing}
        return {key: results[key] for key in contestants}

    def once(self, stage: Hashable, asked: object, compute: Callable[[], T]) -> T:
        """For a stage with one result, which is kept while `asked` stays equal."""
        return self.recall(stage, {"": asked}, lambda _: {"": compute()})[""]
