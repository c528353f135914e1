"""Every pass and writer, with the flags of `ir/form.py` that it cannot take, sets and clears.

`--verify-each` holds each pass to its row.
"""

from __future__ import annotations

from spirula.ir.form import (
    ANY_WIDTHS,
    ATOMIC_TYPES,
    BUILTIN_CALLS,
    CONSTANT_EXPRESSIONS,
    FORWARDS,
    GRAPHS,
    LOOP_HINTS,
    MERGES,
    MISPLACED_VARIABLES,
    OPENCL_BUILTINS,
    PHYSICAL_ADDRESSES,
    RETYPED_VARIABLES,
    STAGE_PARAMETERS,
    STALE_ADDRESSES,
    STALE_INTERFACES,
    TREES,
    TYPED_POINTERS,
    UNCHECKED_USES,
    UNORDERED_BLOCKS,
    UNREACHABLE_BLOCKS,
    UNTYPED_POINTERS,
    VARIABLE_POINTERS,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final


class Row:
    def __init__(self, needs_no: int, sets: int, clears: int) -> None:
        self.needs_no = needs_no
        self.sets = sets
        self.clears = clears


def _graphs(needs_no: int = 0, sets: int = 0, clears: int = 0) -> Row:
    """A pass on blocks, whose uses are known to be dominated."""
    return Row(needs_no | TREES | UNCHECKED_USES, sets, clears)


def _trees(sets: int = 0, clears: int = 0) -> Row:
    return Row(GRAPHS, sets, clears)


_ONLY_WGSL: Final = RETYPED_VARIABLES | ATOMIC_TYPES | STAGE_PARAMETERS
_ONLY_LLVM: Final = LOOP_HINTS | CONSTANT_EXPRESSIONS | MISPLACED_VARIABLES
# What the passes on a kernel's pointers must not meet.
_UNSIMPLIFIED: Final = UNREACHABLE_BLOCKS | MERGES | OPENCL_BUILTINS
_ODD_WIDTHS: Final = _graphs(UNORDERED_BLOCKS)
_NUMBERS: Final = _graphs(UNORDERED_BLOCKS)

PASSES: Final = {
    # On several routes
    "order_blocks": Row(TREES, 0, UNCHECKED_USES | UNORDERED_BLOCKS),
    "keep_entry_point": _graphs(),
    "store_local_addresses": _graphs(),
    "drop_unreached": _graphs(sets=STALE_ADDRESSES),
    "lower_constant_expressions": _graphs(sets=MISPLACED_VARIABLES, clears=CONSTANT_EXPRESSIONS),
    "assign_linkage": _graphs(),
    "check_float_modes": _graphs(),
    "resolve_overrides": _graphs(),
    "simplify": _graphs(),
    # cuda.py
    "keep_reachable": _graphs(sets=STALE_ADDRESSES, clears=UNREACHABLE_BLOCKS),
    "split_pointer_structs": _graphs(UNORDERED_BLOCKS | UNREACHABLE_BLOCKS),
    "infer_address_spaces": _graphs(CONSTANT_EXPRESSIONS | UNORDERED_BLOCKS),
    "keep_lanes_in_step": _graphs(),
    "pass_dynamic_shared": _graphs(CONSTANT_EXPRESSIONS),
    # builtin_calls.py
    "read_fast_math": _graphs(),
    "mark_volatile_accesses": _graphs(),
    "remove_freezes": _graphs(),
    # Calls of unknown intrinsics, and calls with another signature, stay as imports.
    "lower_calls": _graphs(sets=OPENCL_BUILTINS | TYPED_POINTERS | STALE_INTERFACES),
    "pass_textures": _graphs(),
    "widen_bfloat_arithmetic": _graphs(),
    "pad_variables": _graphs(),
    "forbid_rearranging": _graphs(),
    "lower_traps": _graphs(sets=UNREACHABLE_BLOCKS),
    "define_frozen_values": _graphs(),
    # numbers.py
    "unpack_bits": _ODD_WIDTHS,
    "expand_library_calls": _ODD_WIDTHS,
    "remove_empty_arrays": _ODD_WIDTHS,
    "legalize_odd_vectors": _ODD_WIDTHS,
    "widen_odd_integers": _ODD_WIDTHS,
    "split_wide_integers": _graphs(UNORDERED_BLOCKS, OPENCL_BUILTINS),
    "lower_bfloats": _ODD_WIDTHS,
    "expand_integer_operations": _graphs(),
    "keep_needed_parts": _NUMBERS,
    "find_native_functions": _graphs(),
    "find_lacking_types": _graphs(),
    "split_bitcasts": _NUMBERS,
    "split_long_vectors": _NUMBERS,
    "expand_double_operations": _graphs(sets=UNORDERED_BLOCKS),
    "demote_doubles": _graphs(),
    "narrow_doubles": _graphs(),
    "split_double_matrices": _NUMBERS,
    "soften_doubles": _NUMBERS,
    "widen_halves": _NUMBERS,
    "widen_narrow_integers": _NUMBERS,
    "split_long_integers": _NUMBERS,
    # subgroups.py
    "lower_subgroups": _graphs(sets=UNORDERED_BLOCKS | STALE_INTERFACES),
    # opencl.py
    "place_cache_controls": _graphs(),
    "drop_repeated_scopes": _graphs(),
    "refuse_builtins_on_code": _graphs(),
    "widen_half_functions": _graphs(),
    "add_variable_kernels": _graphs(),
    "place_variables": _graphs(CONSTANT_EXPRESSIONS, clears=MISPLACED_VARIABLES),
    "type_pointers": _graphs(CONSTANT_EXPRESSIONS, TYPED_POINTERS, UNTYPED_POINTERS),
    "place_alias_scopes": _graphs(),
    "declare_hinted_loops": _graphs(sets=MERGES, clears=LOOP_HINTS),
    "write_debug": _graphs(),
    "place_auxiliary": _graphs(),
    # llvm.py
    "read_debug": _graphs(),
    "warn_of_unknown_ids": _graphs(),
    "specialize": _graphs(),
    "fold_expressions": _graphs(sets=FORWARDS),
    "cast_byte_addresses": _graphs(),
    "weaken_const_to_pure": _graphs(),
    "spell_builtins": _graphs(
        sets=BUILTIN_CALLS | CONSTANT_EXPRESSIONS | MISPLACED_VARIABLES, clears=OPENCL_BUILTINS
    ),
    # kernels.py
    "check_kernels": _graphs(),
    "drop_control_hints": _graphs(clears=MERGES | LOOP_HINTS),
    "untype_pointers": _graphs(sets=UNTYPED_POINTERS | MISPLACED_VARIABLES | CONSTANT_EXPRESSIONS),
    "lower_spec_constants": _graphs(),
    "find_escapes": _graphs(CONSTANT_EXPRESSIONS),
    "remove_unreachable_blocks": _graphs(clears=UNREACHABLE_BLOCKS),
    "keep_called_functions": _graphs(sets=STALE_ADDRESSES, clears=BUILTIN_CALLS),
    "drop_function_decorations": _graphs(),
    "hoist_variables": _graphs(CONSTANT_EXPRESSIONS),
    "simplify_pointer_operations": _graphs(sets=MISPLACED_VARIABLES),
    "describe_kernels": _graphs(),
    "place_values": _graphs(sets=MISPLACED_VARIABLES),
    "lower_groups": _graphs(sets=OPENCL_BUILTINS),
    "expand_builtins": _graphs(clears=OPENCL_BUILTINS),
    "drop_pointer_casts": _graphs(_UNSIMPLIFIED),
    "expand_copies": _graphs(_UNSIMPLIFIED, MISPLACED_VARIABLES | UNORDERED_BLOCKS),
    "promote_variables": _graphs(_UNSIMPLIFIED),
    "inline_functions": _graphs(_UNSIMPLIFIED, UNORDERED_BLOCKS),
    "find_argument_types": _graphs(),
    "add_launch_parameters": _graphs(sets=TYPED_POINTERS),
    "narrow_global_ids": _graphs(),
    "lower_work_items": _graphs(sets=TYPED_POINTERS),
    "lower_printf": _graphs(CONSTANT_EXPRESSIONS, TYPED_POINTERS),
    "lower_memory": _graphs(
        CONSTANT_EXPRESSIONS | ANY_WIDTHS | OPENCL_BUILTINS,
        TYPED_POINTERS,
        PHYSICAL_ADDRESSES | VARIABLE_POINTERS | MISPLACED_VARIABLES,
    ),
    "guard_floats": _graphs(),
    "forbid_reordering": _graphs(),
    "lower_images": _graphs(sets=TYPED_POINTERS),
    "lower_synchronization": _graphs(),
    "bind_arguments": _graphs(PHYSICAL_ADDRESSES, clears=UNTYPED_POINTERS | STALE_INTERFACES),
    "become_shader": _graphs(),
    # structure.py
    "structurize": _graphs(
        sets=TREES | TYPED_POINTERS,
        clears=GRAPHS | MERGES | UNORDERED_BLOCKS | UNREACHABLE_BLOCKS | LOOP_HINTS,
    ),
    "check_ordering": _trees(),
    "analyze_barriers": _trees(),
    "choose_barrier_loops": _trees(),
    "flatten": _trees(GRAPHS | MERGES | UNREACHABLE_BLOCKS, TREES),
    "inline_barriers": _graphs(sets=UNORDERED_BLOCKS, clears=MERGES),
    "build_barrier_loops": _graphs(MERGES, UNORDERED_BLOCKS),
    # wgsl.py
    "prune": _graphs(sets=STALE_INTERFACES),
    "encode_pointers": _graphs(),
    "split_builtin_blocks": _graphs(sets=STALE_INTERFACES),
    "guard_precise": _graphs(),
    "apply_descriptor_options": _graphs(),
    "check_support": _graphs(sets=STALE_INTERFACES),
    "specialize_pointers": _graphs(),
    "find_resources": _graphs(),
    "split_descriptor_arrays": _graphs(sets=STALE_INTERFACES),
    "lower_texel_buffers": _graphs(sets=STALE_INTERFACES),
    "lower_sampling": _graphs(sets=STALE_INTERFACES),
    "type_textures": _graphs(sets=RETYPED_VARIABLES | STALE_INTERFACES),
    "assign_buffer_access": _graphs(),
    "fit_tables": _graphs(),
    "lower_stage_io": _graphs(sets=STAGE_PARAMETERS | STALE_INTERFACES),
    "mark_coherent_accesses": _graphs(),
    "lay_out_buffers": _graphs(),
    "assign_bindings": _graphs(),
    "widen_ports": _graphs(),
    "link_stages": _graphs(),
    "retype_atomics": _graphs(sets=ATOMIC_TYPES | RETYPED_VARIABLES),
    "make_barriers_uniform": _trees(),
    "weaken_barriers": _trees(),
    "use_immediates": _trees(),
    "yield_bindings": _trees(),
    # vulkan.py
    "share_workgroup_size": _trees(),
    "declare_aliases": _trees(),
    "add_long_views": _graphs(clears=RETYPED_VARIABLES),
    "adapt_to_vulkan": _trees(),
    # same_model.py
    "check_input": _graphs(clears=MISPLACED_VARIABLES),
    "lower_version": _graphs(),
    # Writers
    "write_binary": _graphs(FORWARDS | UNORDERED_BLOCKS | _ONLY_LLVM | _ONLY_WGSL),
    "write_original": _graphs(),
    "strip_debug": _graphs(),
    "export": _graphs(OPENCL_BUILTINS),
    "write_text": _graphs(),
    "write_bitcode": _graphs(),
    "write_wgsl": _trees(),
    "print_tree": _trees(),
}
