"""Global variables and functions: their names, their linkage and their attributes."""

from __future__ import annotations

from spirula.grammar import op
from spirula.grammar.enums import (
    Decoration,
    FunctionControl,
    FunctionParameterAttribute,
    LinkageType,
    StorageClass,
)
from spirula.ir.module import Function
from spirula.ir.opcodes import TYPE_OPERAND
from spirula.ir.values import Annotation, Inst, Type, unpack_string
from spirula.llvm import vocabulary as llvm
from spirula.llvm.write.export.constants import ConstantPool
from spirula.llvm.write.export.decorations import DECORATIONS, Decorator, is_alignment
from spirula.llvm.write.metadata import Metadata
from spirula.llvm.write.names import Names
from spirula.llvm.write.program import Attribute, Program, Routine, Signature, Symbol, Variable
from spirula.llvm.write.types import LlvmType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

INTERNAL: Final = "internal"
EXTERNAL: Final = "external"

_EXTENSIONS: Final = {
    FunctionParameterAttribute.Zext: "zeroext",
    FunctionParameterAttribute.Sext: "signext",
}
_OF_POINTERS: Final = {
    FunctionParameterAttribute.ByVal: "byval",
    FunctionParameterAttribute.Sret: "sret",
    FunctionParameterAttribute.NoAlias: "noalias",
    FunctionParameterAttribute.NoCapture: "nocapture",
    FunctionParameterAttribute.NoWrite: "readonly",
    FunctionParameterAttribute.NoReadWrite: "readnone",
}
# Of each of these groups, LLVM allows a parameter only one. The first is preferred.
_RIVALS: Final = (("readnone", "readonly"), ("zeroext", "signext"), ("byval", "sret"))
_STATED_OTHERWISE: Final = (Decoration.LinkageAttributes, Decoration.Constant, Decoration.BuiltIn)
_LISTS: Final = ("llvm.used", "llvm.compiler.used", "llvm.global_ctors", "llvm.global_dtors")


class Symbols:
    """While the exporter runs, a function's `mark` is the number of its signature."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.pool = ConstantPool(program)
        self.decorator = Decorator(program)
        self.of: dict[Inst, Symbol] = {}
        # Each symbol that is not to be written, with the one that stands for it.
        self.merged: dict[Inst, Inst] = {}
        # The extended instruction sets that are known to mean nothing to the program.
        self.skipped_sets: set[Inst] = set()
        self._module = program.module
        self._intrinsics: dict[str, Function] = {}

    def contents(self, variable: Inst) -> tuple[Type, Inst | None]:
        """The type that a variable holds, and its initializer."""
        args = variable.args
        if variable.op == op.Variable:
            type, initializer = variable.type.element, args[0] if args else None
        elif args and args[0].op == TYPE_OPERAND:
            type, initializer = args[0].type, args[1] if len(args) > 1 else None
        else:
            raise self._module.invalid(variable, "an untyped variable must state what it holds")
        held = self.program.types.of(type)
        if initializer is not None and self.program.types.of(initializer.type) is not held:
            raise self._module.invalid(variable, "the initializer is not of the variable's type")
        if not held.is_sized and (initializer is not None or _link(variable)[1] != "import"):
            raise self._module.invalid(variable, "the type that the variable holds has no size")
        return type, initializer

    def add_variable(self, value: Inst) -> Variable:
        held, initializer = self.contents(value)
        name, linkage = _link(value)
        storage = value.type.space
        builtin = value.decoration(Decoration.BuiltIn)
        if builtin is not None:
            from spirula.ir.printer import enumerant_name

            name = f"__spirv_BuiltIn{enumerant_name('BuiltIn', builtin.literals[0])}"
            linkage = "import"
        if linkage == "import":
            linkage = EXTERNAL if initializer is None else "available_externally"
        elif initializer is None:
            constants = self._module.constants
            is_shared = storage == StorageClass.Workgroup
            has_zero = not is_shared and self.program.types.of(held).has_zero
            initializer = constants.zero(held) if has_zero else constants.undefined(held)
        table = self.program.types
        if name in _LISTS and initializer is not None and _is_list(name, table.of(held)):
            linkage = "appending"
        elif name in _LISTS and linkage != INTERNAL:
            message = f"'{name}' is not the array that LLVM keeps under this name"
            raise self._module.unsupported(value, message, "rename it")
        variable = Variable(value, name, linkage, table.of(held), table.address_space(storage))
        variable.initializer = initializer
        variable.is_defined = initializer is not None
        variable.alignment = self.decorator.alignment(value)
        variable.is_constant = value.decoration(Decoration.Constant) is not None or storage in (
            StorageClass.UniformConstant,
            StorageClass.Input,
        )
        self._keep(value, [each for each in value.decorations or [] if not is_alignment(each)])
        self.pool.admit(value)
        self.program.variables.append(variable)
        self.of[value] = variable
        return variable

    def add_function(self, function: Function) -> Routine:
        table = self.program.types
        name, linkage = _link(function)
        is_defined = bool(function.blocks)
        if not is_defined:
            linkage = EXTERNAL
            if not name:
                raise self._module.invalid(function, "a function has neither a body nor a name")
        elif linkage == "import":
            linkage = "available_externally"
        is_intrinsic = not is_defined and name.startswith("llvm.")
        parameters = [table.of(parameter.type) for parameter in function.parameters]
        convention = llvm.C_CONVENTION if is_intrinsic else llvm.SPIR_FUNC
        signature = Signature(table.of(function.result_type), parameters, convention)
        signature.is_variadic = name == "printf" and not is_defined
        function.mark = self.program.add_signature(signature)
        routine = Routine(function, name, linkage, is_defined, signature)
        if not is_intrinsic:
            routine.attributes = _function_attributes(function)
            self._describe_signature(function, routine)
        self.program.routines.append(routine)
        self.of[function] = routine
        return routine

    def intrinsic(self, name: str, result: Type, args: list[Inst]) -> Function:
        found = self._intrinsics.get(name)
        if found is None:
            type = self._module.types.function(result, [arg.type for arg in args])
            found = self._intrinsics[name] = Function(type, name)
            self.add_function(found)
        return found

    def _describe_signature(self, function: Function, routine: Routine) -> None:
        slots = routine.signature.attributes
        kept = []
        for decoration in self._describe(function, function.result_type, slots[0], -1):
            if decoration.kind == Decoration.ReferencedIndirectlyINTEL:
                routine.attributes.append(("referenced-indirectly", ""))
            else:
                kept.append(decoration)
        self._keep(function, kept)
        rests = [
            self._describe(parameter, parameter.type, slots[position + 1], position)
            for position, parameter in enumerate(function.parameters)
        ]
        # LLVM allows one `sret`, in place of a result.
        if function.result_type.op != op.TypeVoid:
            routine.signature.remove("sret")
        elif len(slots) > 2 and any(name == "sret" for name, _ in slots[1]):
            routine.signature.remove("sret", 2)
        if any(rests):
            lists: list[Metadata | None] = [self.decorator.listing(function, r) for r in rests]
            attachments = self.program.attachments
            attachments.attach(function, "spirv.ParameterDecorations", attachments.node(lists))

    def _describe(
        self, holder: Inst, type: Type, attributes: list[Attribute], position: int
    ) -> list[Annotation]:
        """Add a parameter's attributes, or at -1 the result's. Return the other decorations."""
        rest: list[Annotation] = []
        if holder.decorations is None:
            return rest
        found: dict[str, Attribute] = {}
        for decoration in holder.decorations:
            kind = decoration.literals[0] if decoration.kind == Decoration.FuncParamAttr else -1
            if kind in _EXTENSIONS:
                if type.op == op.TypeInt or type.op == op.TypeBool:
                    found[_EXTENSIONS[kind]] = (_EXTENSIONS[kind], None)
            elif kind in _OF_POINTERS:
                name = _OF_POINTERS[kind]
                is_allowed = name == "noalias" or 0 <= position < (2 if name == "sret" else 1 << 30)
                if type.is_pointer and is_allowed:
                    found[name] = self._pointer_attribute(holder, name)
            elif is_alignment(decoration) and type.is_pointer:
                found["align"] = ("align", self.decorator.alignment(holder) or 1)
            else:
                rest.append(decoration)
        for preferred, other in _RIVALS:
            if preferred in found:
                found.pop(other, None)
        attributes.extend(found.values())
        return rest

    def _pointer_attribute(self, parameter: Inst, name: str) -> Attribute:
        if name != "byval" and name != "sret":
            return (name, None)
        type = parameter.type
        if type.op != op.TypePointer or not self.program.types.of(type.element).is_sized:
            message = f"a '{name}' parameter does not say what it points at, which LLVM must know"
            raise self._module.unsupported(parameter, message, "give it a typed pointer")
        if name == "byval" and self._module.types.size(type.element) >= 1 << 32:
            message = "LLVM cannot pass 4 GiB or more by value"
            raise self._module.unsupported(parameter, message, "pass a plain pointer")
        return (name, self.program.types.of(type.element))

    def _keep(self, symbol: Inst, decorations: list[Annotation]) -> None:
        rest = [each for each in decorations if each.kind not in _STATED_OTHERWISE]
        if rest:
            listing = self.decorator.listing(symbol, rest)
            self.program.attachments.attach(symbol, DECORATIONS, listing)

    def make_names_unique(self) -> None:
        """Leave one symbol for each name."""
        program = self.program
        symbols: list[Symbol] = [*program.variables, *program.routines]
        owners: dict[str, Symbol] = {}
        for symbol in symbols:
            if symbol.linkage != INTERNAL and (symbol.is_defined or symbol.name not in owners):
                self._check_owner(symbol, owners.get(symbol.name))
                owners[symbol.name] = symbol
        names = Names()
        for name in owners:
            names.claim(name)
        for symbol in symbols:
            if symbol.linkage == INTERNAL:
                wanted = symbol.name or ("global" if isinstance(symbol, Variable) else "function")
                symbol.name = names.claim(f"_{wanted}" if wanted.startswith("llvm.") else wanted)
            elif owners[symbol.name] is not symbol:
                owner = self.merged[symbol.value] = owners[symbol.name].value
                is_alike = program.types.of(owner.type) is program.types.of(symbol.value.type)
                if not is_alike or _is_kernel_called(symbol, owners[symbol.name]):
                    message = f"'{symbol.name}' names two things that cannot be one"
                    raise self._module.invalid(symbol.value, message)
        self.drop_merged()

    def drop_merged(self) -> None:
        program, merged = self.program, self.merged
        program.variables = [each for each in program.variables if each.value not in merged]
        program.routines = [each for each in program.routines if each.value not in merged]

    def _check_owner(self, symbol: Symbol, earlier: Symbol | None) -> None:
        if earlier is not None and earlier.is_defined:
            raise self._module.invalid(symbol.value, f"'{symbol.name}' is defined twice")
        is_reserved = symbol.is_defined and symbol.name.startswith("llvm.")
        if not symbol.name or (is_reserved and symbol.linkage != "appending"):
            message = f"LLVM does not let a module define the name '{symbol.name}'"
            raise self._module.unsupported(symbol.value, message, "rename it")


def _link(symbol: Inst) -> tuple[str, str]:
    """Its name, and its linkage or "import"."""
    stated = symbol.decoration(Decoration.LinkageAttributes)
    if stated is None:
        return symbol.name, INTERNAL
    kind = stated.literals[-1]
    name = unpack_string(stated.literals)
    if kind == LinkageType.Import:
        return name, "import"
    return name, "linkonce_odr" if kind == LinkageType.LinkOnceODR else EXTERNAL


def _is_list(name: str, held: LlvmType) -> bool:
    """Whether it has the type that LLVM requires of the one of `_LISTS` with this name."""
    if held.kind != llvm.TYPE_ARRAY:
        return False
    row = held.members[0]
    if name.endswith("used"):
        return row.kind == llvm.TYPE_POINTER
    kinds = [field.kind for field in row.members]
    if kinds != [llvm.TYPE_INTEGER, llvm.TYPE_POINTER, llvm.TYPE_POINTER]:
        return False
    priority, function = row.members[0], row.members[1]
    return priority.numbers == [32] and function.numbers == [0]


def _is_kernel_called(imported: Symbol, owner: Symbol) -> bool:
    if not isinstance(imported, Routine) or not isinstance(owner, Routine):
        return False
    return imported.signature.calls > 0 and owner.signature.convention == llvm.SPIR_KERNEL


def _function_attributes(function: Function) -> list[Attribute]:
    """LLVM works out what a body does to memory, and whether it needs `convergent`."""
    control = function.control
    names = ["nounwind"]
    if function.blocks or not control & (FunctionControl.Const | FunctionControl.Pure):
        names.append("convergent")
    elif control & FunctionControl.Const:  # Only a builtin has this by now.
        names += ["willreturn", "readnone"]
    else:
        names += ["convergent", "readonly"]
    if control & FunctionControl.OptNoneEXT:
        names += ["noinline", "optnone"]
    elif control & FunctionControl.DontInline:
        names.append("noinline")
    elif control & FunctionControl.Inline:
        names.append("alwaysinline")
    return [(name, None) for name in names]
