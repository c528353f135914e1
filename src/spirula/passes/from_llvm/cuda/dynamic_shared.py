"""In OpenCL, only an argument can be local memory that the launch sizes.

All `extern __shared__` arrays are one memory, which a kernel that uses it takes as a last argument.
"""

from __future__ import annotations

from spirula.analysis.usage import Usage
from spirula.grammar import op
from spirula.grammar.enums import StorageClass
from spirula.ir.module import Module, is_imported
from spirula.passes.common.editing import add_parameter


def pass_dynamic_shared(module: Module) -> None:
    arrays = [
        variable
        for variable in module.globals
        if variable.type.space == StorageClass.Workgroup and is_imported(variable)
    ]
    if not arrays:
        return
    gone = set(arrays)
    module.globals = [variable for variable in module.globals if variable not in gone]
    users = Usage(module).with_callers(
        [f for f in module.functions if any(not gone.isdisjoint(i.args) for i in f.instructions())]
    )
    for function in module.functions:
        if function in users:
            memory = add_parameter(module, function, arrays[0].type, arrays[0].name)
            function.parameter_type_names = []
            for inst in function.instructions():
                inst.args = [memory if arg in gone else arg for arg in inst.args]
                if inst.op == op.FunctionCall and inst.args[0] in users:
                    inst.args.append(memory)
