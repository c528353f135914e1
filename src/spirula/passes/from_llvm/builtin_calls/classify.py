"""Hands a declaration to the file that lowers it, by the start of its name."""

from __future__ import annotations

from spirula.builtins.mangling import demangle
from spirula.ir.module import Function
from spirula.passes.from_llvm.builtin_calls.arithmetic import classify_arithmetic
from spirula.passes.from_llvm.builtin_calls.lowering import Callee, Lowering, load
from spirula.passes.from_llvm.builtin_calls.work_items import classify_work_item

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

# For each family that a triple may name: prefixes, split by spaces, and the functions of this
# folder that are asked in turn. The first row that matches decides; one with no prefix always does.
# A file is imported only when one of its names is met.
# fmt: off
PREFIXES: Final[dict[str, list[tuple[str, str]]]] = {
    "opencl": [
        ("__spirv_", "spirv_names.classify_spirv_name vendor.classify_vendor"),
        ("atom barrier work_group_barrier sub_group_barrier intel_work_group_",
         "atomics.classify_atomic"),
        ("mem_fence read_mem_fence write_mem_fence", "atomics.classify_atomic"),
        ("intel_ bit clock_read_", "vendor.classify_vendor"),
        ("__builtin_spirv_", "float_conversions.classify_float_conversion"),
        ("convert_ vload vstore", "conversions.classify_conversion"),
        ("read_image write_image get_image __translate_sampler_", "images.classify_image"),
        ("work_group_ sub_group_", "groups.classify_group"),
        ("dot", "dot_products.classify_dot_product"),
        ("__enqueue_kernel __get_kernel_ ndrange_", "enqueue.classify_enqueue"),
        ("", "runtime.classify_runtime"),
    ],
    "nvvm": [
        ("llvm.nvvm. llvm.spirula.ptx", "nvvm.classify_nvvm"),
        ("__nv_", "libdevice.classify_libdevice"),
        ("", "cuda_runtime.classify_cuda_runtime"),
    ],
}
# fmt: on


def classify(b: Lowering, function: Function) -> Callee | None:
    """How to lower the calls of a declared function; None if it is no builtin."""
    symbol = function.name
    families = b.module.builtin_families
    if "nvvm" in families:  # Its names are C's, or those of intrinsics.
        callee = Callee(function, symbol, [])
        if _ask("nvvm", callee):
            return callee
    if symbol.startswith("llvm.") and "llvm" in families:
        from spirula.passes.from_llvm.builtin_calls.intrinsics import classify_intrinsic

        return classify_intrinsic(b, function)
    if "opencl" not in families:
        return None
    demangled = demangle(symbol)
    if demangled is not None:
        callee = Callee(function, demangled[0], demangled[1])
    elif symbol.startswith("__") or symbol == "printf":
        callee = Callee(function, symbol, [])
    else:
        return None
    # Nearly every kernel has these, whose names share no prefix.
    if classify_work_item(callee) or classify_arithmetic(callee) or _ask("opencl", callee):
        return callee
    return None


def _ask(family: str, callee: Callee) -> bool:
    for prefixes, classifiers in PREFIXES[family]:
        if callee.name.startswith(tuple(prefixes.split(" "))):
            return any(load(name)(callee) for name in classifiers.split())
    return False
