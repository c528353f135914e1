"""What the exporter hands to a writer: symbols, constants, and bodies in LLVM's own forms.

Bodies keep their blocks and their `Inst` objects, so that exporting allocates next to nothing. An
instruction's `op` becomes one of the forms in `ir.opcodes`, its `args` become LLVM's operands in
LLVM's order, and its `flags` become what the form's comment says. A value's `mark` is its number,
counted from the function's first parameter: symbols and constants have negative ones.
"""

from __future__ import annotations

from spirula.errors import Unsupported
from spirula.grammar import op
from spirula.ir.module import Module
from spirula.ir.values import Inst
from spirula.llvm.write.metadata import Argument, Attachments, Node, String, Value
from spirula.llvm.write.types import LlvmType, TypeTable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from mypy_extensions import i64

# An alignment is held as one more than its logarithm.
ALIGNMENT: Final = 63
VOLATILE: Final = 64
FAST_MATH: Final = 255
SIGNATURE_SHIFT: Final = 8

# Of a composite that is replicated or copied part by part. A type can have exponentially many.
MAX_PARTS: Final = 1 << 16

# A name with nothing, a number or a type. With a string, it is an attribute that LLVM only carries.
Attribute = tuple[str, int | LlvmType | str | None]


class Signature:
    """How a function is called."""

    def __init__(self, result: LlvmType, parameters: list[LlvmType], convention: int) -> None:
        self.result = result
        self.parameters = parameters
        self.is_variadic = False
        self.convention = convention
        # Those of the result and then of each parameter, which every call repeats.
        self.attributes: list[list[Attribute]] = [[] for _ in range(len(parameters) + 1)]
        self.call_attributes: list[Attribute] = []
        self.calls: i64 = 0

    def remove(self, name: str, first: int = 0) -> None:
        """Take an attribute out of `attributes`, from position `first` on."""
        for slot in self.attributes[first:]:
            slot[:] = [attribute for attribute in slot if attribute[0] != name]


class Symbol:
    """A global variable or a function."""

    def __init__(self, value: Inst, name: str, linkage: str, is_defined: bool) -> None:
        self.value = value
        self.name = name
        self.linkage = linkage
        self.is_defined = is_defined
        self.attributes: list[Attribute] = []


class Variable(Symbol):
    def __init__(self, value: Inst, name: str, linkage: str, type: LlvmType, space: int) -> None:
        super().__init__(value, name, linkage, False)
        self.type = type
        self.space = space
        self.is_constant = False
        self.initializer: Inst | None = None
        # In bytes, or 0 for none.
        self.alignment = 0


class Routine(Symbol):
    def __init__(
        self, value: Inst, name: str, linkage: str, is_defined: bool, signature: Signature
    ) -> None:
        super().__init__(value, name, linkage, is_defined)
        self.signature = signature
        # The parameters and instructions that have a name. No two of these or the blocks share one.
        self.named: list[Inst] = []
        self.metadata_arguments: list[Argument] = []


def too_many_parts(module: Module, at: Inst) -> Unsupported:
    message = f"LLVM needs each part of this composite, and it has more than {MAX_PARTS} parts"
    return module.unsupported(at, message, "fill or copy it in memory")


class Program:
    def __init__(self, module: Module, types: TypeTable, attachments: Attachments) -> None:
        self.module = module
        self.types = types
        self.attachments = attachments
        self.signatures: list[Signature] = []
        # Values are numbered in this order. A constant follows those that it is made of.
        self.variables: list[Variable] = []
        self.routines: list[Routine] = []
        self.constants: list[Inst] = []
        # And metadata in this. What belongs to one function only is not listed.
        self.strings: list[String] = []
        self.values: list[Value] = []
        self.nodes: list[Node] = []

    @property
    def value_count(self) -> int:
        """What to add to a mark, to count from the module's first value."""
        return len(self.variables) + len(self.routines) + len(self.constants)

    @property
    def triple(self) -> str:
        return f"{'spir64' if self.module.types.pointer_width == 64 else 'spir'}-unknown-unknown"

    @property
    def layout(self) -> str:
        pointers = "" if self.module.types.pointer_width == 64 else "-p:32:32"
        vectors = "v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
        return f"e{pointers}-i64:64-{vectors}-G1"

    def add_signature(self, signature: Signature) -> i64:
        self.signatures.append(signature)
        return len(self.signatures) - 1


def has_result(inst: Inst) -> bool:
    return inst.type.op != op.TypeVoid


def encode_alignment(alignment: i64) -> i64:
    """Of a number that is no power of two, only its largest such factor is a promise."""
    encoded: i64 = 1
    while not alignment & 1 and encoded < 32:
        alignment >>= 1
        encoded += 1
    return encoded
