"""Passes a frozen dataclass to compiled code, which borrows its arrays for the call.

It travels as one pointer, and its arrays have no reference counts. In a tuple or a `structref` they would,
and counting them took a quarter of a list's time. So compiled code may not return a view of one.
"""

from dataclasses import is_dataclass
from functools import cache
from typing import Any, get_type_hints

import numba
import numpy as np
from llvmlite import ir  # type: ignore[import-untyped]
from numba import types
from numba.core import cgutils
from numba.core.imputils import lower_getattr_generic
from numba.core.typing.templates import AttributeTemplate, infer_getattr
from numba.extending import NativeValue, models, register_model, unbox

from loader.core.packed import Array

NUMBERS = {int: types.int64, float: types.float64}


class Borrowed(types.Type):
    def __init__(self, fields: tuple[tuple[str, Any], ...]) -> None:
        self.fields = dict(fields)
        super().__init__(f"{type(self).__name__}{self.fields}")

    def layout(self, context: Any) -> Any:
        return ir.LiteralStructType(map(context.get_value_type, self.fields.values()))


@cache
def type_class(name: str) -> type[Borrowed]:
    """That of the dataclass of this name. Its methods are declared on it."""
    own = type(name, (Borrowed,), {"__module__": __name__})
    register_model(own)(models.OpaqueModel)
    unbox(own)(_unboxed)
    return own


def __getattr__(name: str) -> type[Borrowed]:
    """For pickle, which Numba's cache uses."""
    if not name[0].isupper():
        raise AttributeError(name)
    return type_class(name)


def give_type(value: Any) -> Any:
    """A dataclass has one type, whether its arrays were just fitted or are mapped from a file."""
    if (found := value.__dict__.get("_numba_type_")) is None:
        shapes = []
        for name, hint in _fields(value.__class__).items():
            if hint is Array:
                array = value.__dict__[name] = np.ascontiguousarray(value.__dict__[name])
                shapes.append((array.dtype, array.ndim))
            elif hint not in NUMBERS:
                shapes.append(give_type(getattr(value, name)))
        found = value.__dict__["_numba_type_"] = _type(value.__class__, *shapes)
    return found


@cache
def _fields(kind: type) -> dict[str, Any]:
    hints = get_type_hints(kind).items()
    known = {Array: Array, int: int, float: float}
    return {name: known.get(hint, hint) for name, hint in hints if hint in known or is_dataclass(hint)}


@cache
def _type(kind: type, *shapes: Any) -> Borrowed:
    left, fields = iter(shapes), []
    for name, hint in _fields(kind).items():
        own: Any = NUMBERS.get(hint) or next(left)
        if hint is Array:
            own = types.Array(numba.from_dtype(own[0]), own[1], "C", readonly=True)
        fields.append((name, own))
    return type_class(kind.__name__)(tuple(fields))


def _unboxed(kind: Borrowed, instance: Any, c: Any) -> Any:
    struct = cgutils.alloca_once(c.builder, kind.layout(c.context), zfill=True)
    adapt = _declared("numba_adapt_ndarray", cgutils.int32_t, [c.pyapi.pyobj, cgutils.voidptr_t], c)
    for at, (name, own) in enumerate(kind.fields.items()):
        value, slot = (
            c.pyapi.object_getattr(instance, _interned(name, c)),
            cgutils.gep_inbounds(c.builder, struct, 0, at),
        )
        if isinstance(own, types.Array):
            c.builder.call(adapt, [value, c.builder.bitcast(slot, cgutils.voidptr_t)])
        else:
            c.builder.store(c.unbox(own, value).value, slot)
        c.pyapi.decref(value)
    return NativeValue(c.builder.bitcast(struct, cgutils.voidptr_t))


def _interned(name: str, c: Any) -> Any:
    """The Python string, made at the first call. One that is made at each is slow to look up."""
    kept = cgutils.add_global_variable(c.builder.module, c.pyapi.pyobj, f"name_{name}")
    kept.linkage, kept.initializer = "internal", c.pyapi.get_null_object()
    with c.builder.if_then(cgutils.is_null(c.builder, c.builder.load(kept)), likely=False):
        intern = _declared("PyUnicode_InternFromString", c.pyapi.pyobj, [c.pyapi.cstring], c)
        c.builder.store(c.builder.call(intern, [c.context.insert_const_string(c.builder.module, name)]), kept)
    return c.builder.load(kept)


def _declared(name: str, result: Any, arguments: list[Any], c: Any) -> Any:
    return cgutils.get_or_insert_function(c.builder.module, ir.FunctionType(result, arguments), name)


@infer_getattr
class _Fields(AttributeTemplate):
    key = Borrowed

    def generic_resolve(self, kind: Borrowed, name: str) -> Any:  # type: ignore[override]
        return kind.fields.get(name)


@lower_getattr_generic(Borrowed)  # type: ignore[untyped-decorator]
def _field(context: Any, builder: Any, kind: Borrowed, pointer: Any, name: str) -> Any:
    struct = builder.bitcast(pointer, kind.layout(context).as_pointer())
    return builder.load(cgutils.gep_inbounds(builder, struct, 0, list(kind.fields).index(name)))
