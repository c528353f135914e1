"""The form of a module: which of the things that some pass cannot take may be in it.

A form is a mask of these flags. A flag is a permission, so a module that has none of a thing is
right with its flag or without. `spirula.verify` checks that what a form leaves out is absent.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from mypy_extensions import i64

# Bodies that are blocks, and bodies that are nested constructs.
GRAPHS: Final = 1 << 0
TREES: Final = 1 << 1
# Uses that their definitions do not dominate, and branches to the entry block. The LLVM readers
# leave these for `order_blocks` to refuse.
UNCHECKED_USES: Final = 1 << 2
# Values that have a `forward`, so that whoever reads an operand must resolve it.
FORWARDS: Final = 1 << 3
# Blocks that stand before their dominators, and blocks that no path reaches.
UNORDERED_BLOCKS: Final = 1 << 4
UNREACHABLE_BLOCKS: Final = 1 << 5
# `Block.merge`, and `Block.loop_hint`.
MERGES: Final = 1 << 6
LOOP_HINTS: Final = 1 << 7
# Pointers that say what they point at, and pointers that do not.
TYPED_POINTERS: Final = 1 << 8
UNTYPED_POINTERS: Final = 1 << 9
# Pointer arithmetic, casts to and from pointers, and copies of a number of bytes.
PHYSICAL_ADDRESSES: Final = 1 << 10
# Pointers that are selected, loaded, stored or returned, which hides their variable.
VARIABLE_POINTERS: Final = 1 << 11
# Integers and vectors of sizes that SPIR-V lacks, vectors of pointers, and empty arrays.
ANY_WIDTHS: Final = 1 << 12
# Calls of declarations that stand for instructions. The verifier knows those that are variadic,
# LLVM's intrinsics and `__spirv_*`; an OpenCL name looks like any other import.
BUILTIN_CALLS: Final = 1 << 13
# The instructions of OpenCL.std, but for `printf`, which lasts as long as physical addresses do.
OPENCL_BUILTINS: Final = 1 << 14
# Operands in a body that are an `op.SpecConstantOp` and not one of the module's globals.
CONSTANT_EXPRESSIONS: Final = 1 << 15
# Local variables after the start of the body, and globals of the storage class Function.
MISPLACED_VARIABLES: Final = 1 << 16
# Variables that hold what the target is to declare, while some users go by another type.
RETYPED_VARIABLES: Final = 1 << 17
# WGSL's `atomic<T>`.
ATOMIC_TYPES: Final = 1 << 18
# Shader entry points that take parameters or return a value, as WGSL's do.
STAGE_PARAMETERS: Final = 1 << 19
# Entry points that still list variables which are globals no more. SPIR-V would get those back.
STALE_INTERFACES: Final = 1 << 20
# Addresses of functions that have left the module, as nothing calls them.
STALE_ADDRESSES: Final = 1 << 21

# Of a module that no route has read.
UNKNOWN: Final = (1 << 22) - 1
# What each kind of input may have, as it is read.
LLVM_IR: Final = (
    GRAPHS | UNCHECKED_USES | UNORDERED_BLOCKS | UNREACHABLE_BLOCKS | LOOP_HINTS | UNTYPED_POINTERS
    | PHYSICAL_ADDRESSES | VARIABLE_POINTERS | ANY_WIDTHS | BUILTIN_CALLS | CONSTANT_EXPRESSIONS
    | MISPLACED_VARIABLES
)  # fmt: skip
SPIRV: Final = (
    GRAPHS | UNREACHABLE_BLOCKS | MERGES | TYPED_POINTERS | UNTYPED_POINTERS | PHYSICAL_ADDRESSES
    | VARIABLE_POINTERS | ANY_WIDTHS | BUILTIN_CALLS | OPENCL_BUILTINS | MISPLACED_VARIABLES
)  # fmt: skip

# In the order of the bits.
_NAMES: Final = """GRAPHS TREES UNCHECKED_USES FORWARDS UNORDERED_BLOCKS UNREACHABLE_BLOCKS MERGES
    LOOP_HINTS TYPED_POINTERS UNTYPED_POINTERS PHYSICAL_ADDRESSES VARIABLE_POINTERS ANY_WIDTHS
    BUILTIN_CALLS OPENCL_BUILTINS CONSTANT_EXPRESSIONS MISPLACED_VARIABLES RETYPED_VARIABLES
    ATOMIC_TYPES STAGE_PARAMETERS STALE_INTERFACES STALE_ADDRESSES"""


def form_name(form: i64) -> str:
    return " | ".join([name for bit, name in enumerate(_NAMES.split()) if form >> bit & 1])
