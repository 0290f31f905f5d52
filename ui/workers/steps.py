"""Lets an action that waits for the camera, a job or the operator be written as one `async` function.

The function always runs on the window's thread. Qt's event loop goes on at each `await`.
"""

from collections.abc import Callable, Coroutine, Generator
from typing import Any, Generic, TypeVar

from ui.workers.jobs import explain

Value = TypeVar("Value")
Abandon = Callable[[str], object]  # takes the fault, or "" if the operator cancelled
Steps = Coroutine[Any, Any, None]


class Step(Generic[Value]):
    """Something to await. `begin` starts it, and later calls either of its two arguments: to go on, or to abandon."""

    def __init__(self, begin: Callable[[Callable[[Value], None], Abandon], object]) -> None:
        self.begin = begin

    def __await__(self) -> Generator[Any, Any, Value]:
        value: Value = yield self
        return value


def run_steps(steps: Steps, ended: Abandon) -> None:
    """Calls `ended` once, however the steps end."""

    def go_on(value: object) -> None:
        try:
            steps.send(value).begin(go_on, ended)
        except StopIteration:
            ended("")
        except Exception as error:
            ended(explain(error))

    go_on(None)
