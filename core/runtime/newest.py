"""The one-slot buffer between threads."""

from threading import Condition
from typing import Generic, TypeVar

Item = TypeVar("Item")


class Newest(Generic[Item]):
    """Holds only the newest item, so a slow consumer neither blocks the producer nor works through a backlog."""

    def __init__(self) -> None:
        self._item: Item | None = None
        self._filled = Condition()

    def put(self, item: Item) -> bool:
        """Replace the item. Returns whether the slot was empty; if not, the consumer has been notified already."""
        with self._filled:
            was_empty, self._item = self._item is None, item
            self._filled.notify()
        return was_empty

    def take(self, timeout_s: float = 0.0) -> Item | None:
        with self._filled:
            self._filled.wait_for(lambda: self._item is not None, timeout_s)
            item, self._item = self._item, None
        return item
