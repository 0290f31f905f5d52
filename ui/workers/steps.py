"""Lets an action that waits for the camera, a job or the operator be written as one `async` function.

The function always runs on the window's thread. Qt's event loop goes on at each `await`.
"""

from collections.abc import Callable, Coroutine, Generator
from typing import Any, Generic, TypeVar

from ui.workers.jobs import explain

Value = TypeVar("Value")
Abandon = Callable[[str], object]  # takes the error message, or "" if the operator cancelled
Steps = Coroutine[Any, Any, None]


class Step(Generic[Value]):
    """An awaitable. `begin` starts the work, which calls back its first argument with a value or its second to stop."""

    def __init__(self, begin: Callable[[Callable[[Value], None], Abandon], object]) -> None:
        self.begin = begin

    def __await__(self) -> Generator[Any, Any, Value]:
        value: Value = yield self
        return value


def run_steps(steps: Steps, ended: Abandon) -> None:
    """Run the coroutine, and call `ended` once, whether it finishes, fails or is cancelled."""

    def go_on(value: object) -> None:
        try:
            steps.send(value).begin(go_on, ended)
        except StopIteration:
            ended("")
        except Exception as error:
            ended(explain(error))

    go_on(None)
