"""Compilation of the few loops that NumPy cannot express."""

from collections.abc import Callable
from functools import cached_property, partial
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., object])


def compiled(function: Function) -> Function:
    """Compile on first use and cache on disk. The loop releases the GIL, so the window keeps painting."""
    return cast(Function, _Loop(function))


class _Loop:
    """Defers importing Numba until a loop runs. That import is a fifth of start-up, and a photograph needs no loop."""

    def __init__(self, function: Callable[..., object]) -> None:
        self._function = function

    def __call__(self, *arguments: object, **options: object) -> object:
        return self._dispatcher(*arguments, **options)

    @property
    def _numba_type_(self) -> object:
        """Numba asks for this when one loop calls another."""
        return self._dispatcher._numba_type_

    @cached_property
    def _dispatcher(self) -> Any:
        import numba

        compiler = partial(numba.njit, nogil=True, fastmath=True, error_model="numpy")
        try:
            return compiler(cache=True)(self._function)
        except RuntimeError:  # Neither the installation nor the user's cache folder can be written to.
            return compiler()(self._function)
