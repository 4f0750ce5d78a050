"""numba, with the options that every loop here wants and with its types kept."""

from collections.abc import Callable
from typing import cast

import numba
from numba.cpython.unsafe import numbers

trailing_zeros: Callable[[int], int] = numbers.trailing_zeros


def kernel[F: Callable[..., object]](function: F) -> F:
    """Compile on first use and keep the result on disk. It runs without the GIL."""
    fast = {"reassoc", "contract"}
    return cast(F, numba.njit(cache=True, nogil=True, error_model="numpy", fastmath=fast)(function))
