"""Operations on many bytes of text at once, which LLVM gives to whatever vector unit there is.

None checks its bounds. Bit i of a mask, and byte i of a word, stand for the byte at `at + i`.
"""

from __future__ import annotations

from collections.abc import Callable
from inspect import Signature, signature
from typing import Any

from leastline.core.kernel.marking import intrinsic

# How many places are written at once, needed or not: that costs less than a mispredicted branch.
BURST, PACKED_BURST = 4, 16


def _operation(emit: Callable[..., Any]) -> Any:
    """`emit` takes the builder, llvmlite's `ir` and the arguments: int64s, but for an array, which is its address."""

    def emit_call(context: Any, builder: Any, typed: Any, args: Any) -> Any:
        from llvmlite import ir

        given = [
            context.make_array(kind)(context, builder, value).data if hasattr(kind, "ndim") else value
            for kind, value in zip(typed.args, args, strict=True)
        ]
        builder.features = context.codegen().magic_tuple()[2]
        return emit(builder, ir, *given)

    def define(_: Any, *kinds: Any) -> Any:
        from numba import types

        given = (kind if hasattr(kind, "ndim") else types.int64 for kind in kinds)
        return types.int64(*given), emit_call

    define.__signature__ = Signature(list(signature(emit).parameters.values())[1:])  # type: ignore[attr-defined]
    return intrinsic(define)


def _load(builder: Any, text: Any, at: Any, kind: Any) -> Any:
    return builder.load(builder.bitcast(builder.gep(text, [at]), kind.as_pointer()), align=1)


def _byte_at(builder: Any, ir: Any, text: Any, at: Any) -> Any:
    return builder.zext(_load(builder, text, at, ir.IntType(8)), at.type)


def _word_from(builder: Any, ir: Any, text: Any, at: Any) -> Any:
    return _load(builder, text, at, at.type)


def _repeated(builder: Any, ir: Any, value: Any, kind: Any) -> Any:
    index = ir.IntType(32)
    first = builder.insert_element(kind(None), builder.trunc(value, kind.element), index(0))
    return builder.shuffle_vector(first, first, ir.VectorType(index, kind.count)(None))


def _matches(builder: Any, ir: Any, text: Any, at: Any, byte: Any) -> Any:
    """Which of 64 bytes are this one."""
    kind = ir.VectorType(ir.IntType(8), 64 if "+avx512bw" in builder.features else 32)
    each, mask = _repeated(builder, ir, byte, kind), at.type(0)
    for start in map(at.type, range(0, 64, kind.count)):
        same = builder.icmp_unsigned("==", _load(builder, text, builder.add(at, start), kind), each)
        part = builder.zext(builder.bitcast(same, ir.IntType(kind.count)), at.type)
        mask = builder.or_(mask, builder.shl(part, start))
    # No instruction, only a veil: without it LLVM combines masks as vectors of single bits, which AVX2 lacks.
    return builder.asm(ir.FunctionType(at.type, [at.type]), "", "=r,0", [mask], side_effect=False)


def _put_places(builder: Any, ir: Any, places: Any, slot: Any, at: Any, mask: Any) -> Any:
    """Write where a mask's lowest bits are, as int32, and return the mask without them."""
    word, index, target = at.type, ir.IntType(32), builder.gep(places, [slot])

    def operate(name: str, *values: Any) -> Any:
        kind = ir.FunctionType(values[0].type, [value.type for value in values])
        return builder.call(builder.module.declare_intrinsic(name, fnty=kind), values)

    if "+avx512vbmi2" not in builder.features:
        for step in map(word, range(BURST)):
            place = builder.add(at, builder.cttz(mask, ir.IntType(1)(0)))
            builder.store(builder.trunc(place, index), builder.gep(target, [step]))
            mask = builder.and_(mask, builder.sub(mask, word(1)))
        return mask
    every, burst = ir.VectorType(ir.IntType(8), 64)([*range(64)]), ir.VectorType(index, PACKED_BURST)
    chosen = builder.bitcast(mask, ir.VectorType(ir.IntType(1), 64))
    packed = operate("llvm.x86.avx512.mask.compress.v64i8", every, every, chosen)
    first = builder.zext(builder.shuffle_vector(packed, packed, burst([*range(PACKED_BURST)])), burst)
    found = builder.add(first, _repeated(builder, ir, at, burst))
    builder.store(found, builder.bitcast(target, burst.as_pointer()), align=4)
    return operate("llvm.x86.bmi.pdep.64", word(-1 << PACKED_BURST), mask)


def _copy(builder: Any, ir: Any, source: Any, start: Any, target: Any, at: Any, size: Any) -> Any:
    copy = builder.module.declare_intrinsic("llvm.memcpy", [target.type, source.type, size.type])
    builder.call(copy, [builder.gep(target, [at]), builder.gep(source, [start]), size, ir.IntType(1)(0)])
    return size


byte_at: Callable[[Any, int], int] = _operation(_byte_at)
word_from: Callable[[Any, int], int] = _operation(_word_from)
matches: Callable[[Any, int, int], int] = _operation(_matches)
put_places: Callable[[Any, int, int, int], int] = _operation(_put_places)
copy_bytes: Callable[[Any, int, Any, int, int], int] = _operation(_copy)
bit_count: Callable[[Any], int] = _operation(lambda builder, ir, mask: builder.ctpop(mask))
