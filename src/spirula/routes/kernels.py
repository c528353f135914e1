"""From a kernel, in LLVM IR or SPIR-V, to a compute shader. `wgsl.py` or `vulkan.py` goes on."""

from __future__ import annotations

from spirula.ir.form import TYPED_POINTERS
from spirula.options import Options
from spirula.passes.common.block_order import order_blocks
from spirula.passes.common.constant_expressions import lower_constant_expressions
from spirula.passes.common.inline import inline_functions, keep_called_functions
from spirula.passes.common.mem2reg import promote_variables
from spirula.passes.floats.kernels import forbid_reordering, guard_floats
from spirula.passes.floats.modes import check_float_modes
from spirula.passes.from_llvm.symbols import assign_linkage
from spirula.passes.from_llvm.variables import hoist_variables
from spirula.passes.simplify.sweep import simplify
from spirula.passes.to_compute.builtins import calls_printf, expand_builtins
from spirula.passes.to_compute.execution_model import become_shader
from spirula.passes.to_compute.global_ids import narrow_global_ids
from spirula.passes.to_compute.interface.argument_types import find_argument_types
from spirula.passes.to_compute.interface.bindings import bind_arguments
from spirula.passes.to_compute.interface.groups import lower_groups
from spirula.passes.to_compute.interface.images import lower_images
from spirula.passes.to_compute.interface.kernels import Interface, describe_kernels
from spirula.passes.to_compute.interface.launch import add_launch_parameters
from spirula.passes.to_compute.interface.synchronization import lower_synchronization
from spirula.passes.to_compute.interface.values import place_values
from spirula.passes.to_compute.interface.work_items import lower_work_items
from spirula.passes.to_compute.memory.copies import expand_copies
from spirula.passes.to_compute.memory.escapes import find_escapes, has_several_linkers
from spirula.passes.to_compute.memory.lower import lower_memory
from spirula.passes.to_compute.normalize import (
    check_kernels,
    drop_control_hints,
    drop_function_decorations,
    drop_pointer_casts,
    remove_unreachable_blocks,
    simplify_pointer_operations,
)
from spirula.passes.to_compute.spec_constants import lower_spec_constants
from spirula.routes.builtin_calls import run_builtin_calls
from spirula.routes.numbers import (
    run_bfloat_lowering,
    run_double_narrowing,
    run_number_lowering,
    run_type_legalization,
)
from spirula.routes.pipeline import Pipeline
from spirula.routes.reachable import run_reachability
from spirula.routes.subgroups import run_subgroups


def to_compute_shader(pipeline: Pipeline, options: Options) -> Interface:
    module = pipeline.module
    is_spirv = module.form & TYPED_POINTERS != 0

    # LLVM IR and Kernel SPIR-V come to one form, with only the code that kernels can reach.
    pipeline.run(order_blocks, module, module.functions)
    pipeline.run(check_kernels, module)
    pipeline.run_on_functions(drop_control_hints)
    had_several_linkers = False
    if is_spirv:
        from spirula.passes.common.byte_addresses import cast_byte_addresses
        from spirula.passes.common.volatile import mark_volatile_accesses
        from spirula.passes.from_llvm.fast_math import read_fast_math
        from spirula.passes.to_compute.untyped_pointers import untype_pointers

        pipeline.run(cast_byte_addresses, module)
        pipeline.run(untype_pointers, module, options)
        pipeline.run(lower_constant_expressions, module)
        pipeline.run(read_fast_math, module)
        pipeline.run(mark_volatile_accesses, module)
    else:
        # Asked now, since --entry is about to drop the others.
        had_several_linkers = options.entry is not None and has_several_linkers(module)
        run_reachability(pipeline, options)
        pipeline.run(lower_constant_expressions, module)
    run_builtin_calls(pipeline, options)
    pipeline.run(lower_spec_constants, module, options)
    escapes = pipeline.run(find_escapes, module, had_several_linkers)
    pipeline.run(assign_linkage, module, options)
    pipeline.run_on_functions(remove_unreachable_blocks)
    pipeline.run(keep_called_functions, module)
    pipeline.run_on_functions(drop_function_decorations)
    pipeline.run_on_functions(hoist_variables)
    pipeline.run_on_functions(simplify_pointer_operations)
    run_type_legalization(pipeline, set())
    run_bfloat_lowering(pipeline)

    # What OpenCL's runtime and library would do becomes code.
    pipeline.run(check_float_modes, module)
    interface = pipeline.run(describe_kernels, module, options)
    pipeline.run(place_values, interface)
    pipeline.run(lower_groups, interface)
    pipeline.run(expand_builtins, module, options)

    # No pointer or handle crosses a call after these, and most private variables are values.
    pipeline.run(keep_called_functions, module)
    pipeline.run_on_functions(simplify_pointer_operations)
    pipeline.run_on_functions(drop_pointer_casts)
    pipeline.run(expand_copies, module)
    pipeline.run(keep_called_functions, module)
    pipeline.run(promote_variables, module, module.functions)
    grown = pipeline.run(inline_functions, module)
    pipeline.run(promote_variables, module, grown)
    extents = {kernel.entry.function: kernel.size for kernel in interface.kernels}
    needed = run_subgroups(pipeline, interface.adaptations, extents)
    for kernel in interface.kernels:
        kernel.sub_group_size = needed.get(kernel.entry.function, 0)

    # Pointers become access chains, numbers those that the target has, and arguments bindings.
    pipeline.run(find_argument_types, interface)
    if options.launch_parameters:
        pipeline.run(add_launch_parameters, interface)
    pipeline.run(narrow_global_ids, module)
    pipeline.run(lower_work_items, interface)
    if calls_printf(module):
        from spirula.passes.to_compute.memory.printf import lower_printf

        pipeline.run(lower_printf, module, escapes, interface.resources)
    variables = pipeline.run(lower_memory, module, escapes, options, interface.resources)
    run_double_narrowing(pipeline, options)
    run_number_lowering(pipeline)
    if "fast-math" not in options.accept:
        pipeline.run(guard_floats, module)
        if module.target.kind == "vulkan":
            pipeline.run(forbid_reordering, module)
    before = set(module.functions)
    pipeline.run(lower_images, interface)
    helpers = [function for function in module.functions if function not in before]
    if helpers:
        pipeline.run(simplify, module, helpers)
    pipeline.run(lower_synchronization, interface)
    pipeline.run(bind_arguments, interface, variables)
    pipeline.run(become_shader, module)
    return interface
