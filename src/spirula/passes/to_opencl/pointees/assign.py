"""Pointee type inference: untyped pointers become typed ones.

Any choice of pointee types gives a correct module, since a cast fixes every mismatch. So inference
only decides how many casts appear, and is kept to one union-find sweep. A pointer that lies in a
struct, an array or a global always points at bytes, which also cuts every cycle of types.
"""

from __future__ import annotations

from spirula.ir.module import Module, addressed_functions
from spirula.passes.to_opencl.pointees.casts import insert_casts
from spirula.passes.to_opencl.pointees.inference import infer_pointees
from spirula.passes.to_opencl.pointees.typed_forms import TypedForms


def type_pointers(module: Module) -> None:
    forms = TypedForms(module)
    if "SPV_KHR_untyped_pointers" in module.target.extensions:
        from spirula.passes.to_opencl.pointees.untyped import keep_untyped

        keep_untyped(module, forms)
        return
    if "SPV_INTEL_function_pointers" in module.target.extensions:
        forms.type_function_pointers(addressed_functions(module))
    forms.type_globals()
    infer_pointees(module, forms)
    insert_casts(module, forms)
