"""Untyped pointers become typed ones.

Any choice of pointee types gives a correct module, since a cast mends every mismatch. So inference
only decides how many casts appear, and is kept to one union-find sweep. A pointer that lies in a
struct, an array or a global always points at bytes, which also cuts every cycle of types.
"""

from __future__ import annotations

from spirula.ir.module import Module
from spirula.passes.kernel.pointees.casts import insert_casts
from spirula.passes.kernel.pointees.inference import infer_pointees
from spirula.passes.kernel.pointees.typed_forms import TypedForms


def type_pointers(module: Module) -> None:
    forms = TypedForms(module)
    forms.type_globals()
    infer_pointees(module, forms)
    insert_casts(module, forms)
