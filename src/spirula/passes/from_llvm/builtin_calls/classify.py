"""Hands a declaration to its family, by name. Most families are imported only when met."""

from __future__ import annotations

from spirula.builtins.mangling import demangle
from spirula.ir.module import Function
from spirula.passes.from_llvm.builtin_calls.arithmetic import classify_arithmetic
from spirula.passes.from_llvm.builtin_calls.lowering import Callee, Lowering
from spirula.passes.from_llvm.builtin_calls.work_items import classify_work_item


def classify(b: Lowering, function: Function) -> Callee | None:
    """How to lower the calls of a declared function; None if it is no builtin."""
    symbol = function.name
    if symbol.startswith("llvm."):
        from spirula.passes.from_llvm.builtin_calls.intrinsics import classify_intrinsic

        return classify_intrinsic(b, function)
    demangled = demangle(symbol)
    if demangled is not None:
        callee = Callee(function, demangled[0], demangled[1])
    elif symbol.startswith("__") or symbol == "printf":
        callee = Callee(function, symbol, [])
    else:
        return None
    is_common = classify_work_item(callee) or classify_arithmetic(callee)
    return callee if is_common or _classify_other(callee) else None


def _classify_other(callee: Callee) -> bool:
    name = callee.name
    if name.startswith("__spirv_"):
        from spirula.passes.from_llvm.builtin_calls.spirv_names import classify_spirv_name

        return classify_spirv_name(callee) or _classify_vendor(callee)
    if name.startswith(("atom", "intel_work_group_")) or name.endswith(("barrier", "mem_fence")):
        from spirula.passes.from_llvm.builtin_calls.atomics import classify_atomic

        return classify_atomic(callee)
    if name.startswith(("intel_", "bit", "clock_read_", "__builtin_spirv_")):
        return _classify_vendor(callee)
    if name.startswith(("convert_", "vload", "vstore")):
        from spirula.passes.from_llvm.builtin_calls.conversions import classify_conversion

        return classify_conversion(callee)
    if "_image" in name or name == "__translate_sampler_initializer":
        from spirula.passes.from_llvm.builtin_calls.images import classify_image

        return classify_image(callee)
    if name.startswith(("work_group_", "sub_group_")):
        from spirula.passes.from_llvm.builtin_calls.groups import classify_group

        return classify_group(callee)
    if name.startswith("dot"):
        from spirula.passes.from_llvm.builtin_calls.dot_products import classify_dot_product

        return classify_dot_product(callee)
    if name.startswith(("__enqueue_kernel", "__get_kernel_", "ndrange_")):
        from spirula.passes.from_llvm.builtin_calls.enqueue import classify_enqueue

        return classify_enqueue(callee)
    from spirula.passes.from_llvm.builtin_calls.runtime import classify_runtime

    return classify_runtime(callee)


def _classify_vendor(callee: Callee) -> bool:
    from spirula.passes.from_llvm.builtin_calls.vendor import classify_vendor

    return classify_vendor(callee)
