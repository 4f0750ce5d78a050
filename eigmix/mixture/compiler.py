"""The model as machine code that nutpie can call, compiled once for every size.

`nutpie.compile_pymc_model` fixes the number of parameters, so each new design would wait for a
compile. This builds the same two C functions around a graph of any size, and hands them to nutpie
as it does itself.
"""

import threading
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numba
import numpy as np
import pytensor
import pytensor.tensor as pt
from numba.cpython.unsafe.tuple import tuple_setitem
from numpy.typing import NDArray
from nutpie.compile_pymc import CompiledPyMCModel, address_as_void_pointer
from pytensor.graph import graph_replace, vectorize_graph

from eigmix.arrays import Floats
from eigmix.mixture.model import DTYPES, build_model

type Data = dict[str, NDArray[Any]]

PARAMETERS = ("share", "temperature", "hyper")

_REALS = [name for name, dtype in DTYPES.items() if dtype == np.float64]
_INDICES = [name for name, dtype in DTYPES.items() if dtype == np.uint32]


@dataclass(frozen=True)
class Compiled:
    """Holds no data, so any number of threads may share it."""

    density: Any
    identity: Any
    constrain: Callable[..., list[Floats]]

    def for_nutpie(self, data: Data, dimensions: int) -> CompiledPyMCModel:
        arrays = [np.require(data[name], DTYPES[name], "C") for name in _REALS + _INDICES]
        return CompiledPyMCModel(
            compiled_logp_func=self.density,
            compiled_expand_func=self.identity,
            initial_point_func=lambda seed: np.random.default_rng(seed).uniform(
                -1.5, 1.5, dimensions
            ),
            user_data=np.array([(array.ctypes.data, len(array)) for array in arrays], np.int64),
            # The table above holds only addresses. This keeps their arrays alive.
            shared_data=dict(zip(_REALS + _INDICES, arrays, strict=True)),
            shared_var_keys={},
            shape_info=(["point"], [slice(dimensions)], [(dimensions,)]),
            n_expanded=dimensions,
            logp_func=None,
            expand_func=None,
            dims={},
            _n_dim=dimensions,
            _shapes={"point": (dimensions,)},
            _coords={},
        )

    def parameters(self, data: Data, points: Floats) -> list[Floats]:
        """PARAMETERS at each of (point, dimension)."""
        with _lock:
            return self.constrain(points, *(data[name] for name in _REALS + _INDICES))


_lock = threading.Lock()
_compiled: list[Compiled] = []


def is_compiled() -> bool:
    return bool(_compiled)


def compiled() -> Compiled:
    with _lock:
        if not _compiled:
            _compiled.append(_compile())
    return _compiled[0]


def _compile() -> Compiled:
    shared = {name: pytensor.shared(np.empty(0, DTYPES[name]), name) for name in _REALS + _INDICES}
    model = build_model(shared)
    (point,) = model.value_vars
    inputs = {variable: variable.type(name) for name, variable in shared.items()}
    density = pt.add(*(term.sum() for term in model.logp(model.potentials, sum=False)))
    # A Deterministic is a named copy of its value, and a copy would be made draw by draw.
    values = model.replace_rvs_by_values([model[name].owner.inputs[0] for name in PARAMETERS])
    density, *parameters = graph_replace([density, *values], inputs)
    function = pytensor.function(
        [point, *inputs.values()], [density, pt.grad(density, point)], mode="NUMBA"
    )
    points = pt.dmatrix()
    constrain = pytensor.function(
        [points, *inputs.values()],
        vectorize_graph(parameters, {point: points}),
        mode=pytensor.Mode(linker="py", optimizer=None),
        on_unused_input="ignore",
    )
    pointer, size, void = numba.types.CPointer(numba.float64), numba.uint64, numba.types.voidptr
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", numba.NumbaWarning)
        return Compiled(
            numba.cfunc(numba.int64(size, pointer, pointer, pointer, void))(
                _density(function.vm.jit_fn)
            ),
            numba.cfunc(numba.int64(size, size, pointer, pointer, void), cache=True)(_identity),
            constrain,
        )


def _density(function: Any) -> Callable[..., int]:
    reals, count = len(_REALS), len(_REALS) + len(_INDICES)
    read_reals, read_indices = _reader(0, reals, np.float64), _reader(reals, count, np.uint32)

    def density(size: int, point: Any, gradient: Any, value: Any, data: Any) -> int:
        table = numba.carray(data, (count, 2), np.int64)
        log_p, slope = function(
            *((numba.carray(point, size), *read_reals(table), *read_indices(table)))
        )
        value[0] = total = log_p.item()
        for each in range(size):
            gradient[each] = slope[each]
            total += slope[each]
        # nutpie takes a positive code for a point to step back from.
        return 0 if np.isfinite(total) else 1

    return density


def _reader(start: int, stop: int, dtype: Any) -> Any:
    """A compiled function from rows of (address, length) to the tuple of those arrays."""
    blank = numba.types.UniTuple(numba.from_dtype(np.dtype(dtype))[::1], stop - start)

    @numba.extending.intrinsic
    def empty_tuple(_: Any) -> Any:
        return blank(), lambda context, *_: context.get_constant_null(blank)

    @numba.njit(no_cpython_wrapper=True, no_cfunc_wrapper=True)
    def read(table: Any) -> Any:
        arrays = empty_tuple()
        for row in range(start, stop):
            array = numba.carray(address_as_void_pointer(table[row, 0]), table[row, 1], dtype)
            arrays = tuple_setitem(arrays, row - start, array)
        return arrays

    return read


def _identity(size: int, expanded: int, point: Any, out: Any, data: Any) -> int:
    for each in range(size):
        out[each] = point[each]
    return 0
