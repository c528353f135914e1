"""Global variables, functions and aliases, with their linkage and attributes."""

from __future__ import annotations

from spirula.errors import Unsupported
from spirula.grammar import op
from spirula.grammar.enums import (
    Decoration,
    ExecutionModel,
    FunctionControl,
    FunctionParameterAttribute,
    LinkageType,
    StorageClass,
)
from spirula.ir.builder import Builder
from spirula.ir.constants import known_bits
from spirula.ir.module import EntryPoint, Function, Module, set_linkage
from spirula.ir.values import SET_BY_HOST, Inst, Type, pack_string
from spirula.llvm.read.types import TypeMaker, is_value_type
from spirula.options import Options

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from mypy_extensions import i64

# The linkage of a definition; any other is internal. A body that is `available_externally` is as
# good as the real one, so it serves as a private copy.
_LINKAGES: Final = {
    "external": LinkageType.Export,
    "common": LinkageType.Export,
    "appending": LinkageType.Export,
    "weak": LinkageType.LinkOnceODR,
    "weak_odr": LinkageType.LinkOnceODR,
    "linkonce": LinkageType.LinkOnceODR,
    "linkonce_odr": LinkageType.LinkOnceODR,
}
# `readonly` would be Pure, but drivers built on older translators take that for `readnone`.
_CONTROLS: Final = {
    "alwaysinline": FunctionControl.Inline,
    "noinline": FunctionControl.DontInline,
    "readnone": FunctionControl.Const,
}
_INTEGER_ATTRIBUTES: Final = {
    "zeroext": FunctionParameterAttribute.Zext,
    "signext": FunctionParameterAttribute.Sext,
}
_POINTER_ATTRIBUTES: Final = {
    "byval": FunctionParameterAttribute.ByVal,
    "sret": FunctionParameterAttribute.Sret,
    "noalias": FunctionParameterAttribute.NoAlias,
    "nocapture": FunctionParameterAttribute.NoCapture,
    "readonly": FunctionParameterAttribute.NoWrite,
    "readnone": FunctionParameterAttribute.NoReadWrite,
}


class Attributes:
    """Of a symbol, a result or a parameter. `memory` and `captures` go by their older names."""

    def __init__(self) -> None:
        self.names: set[str] = set()
        # Those written `"key"="value"`.
        self.strings: dict[str, str] = {}
        self.alignment = 0
        # What `byval` or `sret` points at.
        self.type: Type | None = None


class Header:
    """What a reader has found out about a global variable, a function or an alias."""

    def __init__(self, name: str, source_pos: i64) -> None:
        self.name = name
        self.source_pos = source_pos
        self.linkage = "external"
        self.address_space = 0
        self.is_defined = True
        self.is_variadic = False
        # Keywords count as attributes here: `constant`, `thread_local`, `spir_kernel`.
        self.attributes = Attributes()
        # The attributes of a function's result, then those of each parameter.
        self.signature: list[Attributes] = []


class Symbols:
    def __init__(self, module: Module, options: Options | None, defers: bool) -> None:
        self.module = module
        self._defers = defers
        self.options = options or Options()
        self.types = TypeMaker(module)
        self.entry_points: dict[Function, EntryPoint] = {}
        self.variadic: set[Function] = set()
        # SPIR-V has no variadic calls, but these become instructions.
        self.variadic_builtins: set[Function] = set()
        # For each definition: its `Operations.float_uses`, and what it calls.
        self.float_uses: dict[Function, int] = {}
        self.callees: dict[Function, list[Function]] = {}
        # The members of `llvm.global_ctors` and of the other lists that are not real variables.
        self.lists: dict[str, list[Inst]] = {}
        self._intrinsics: dict[tuple[str, Type], Inst] = {}

    def allows(self, extension: str) -> bool:
        return extension in self.options.extensions

    def refuse(self, symbol: Inst, refusal: Unsupported) -> None:
        """Raise it, or keep it for the case that a kernel or an export reaches `symbol`."""
        if not self._defers or symbol.name in ("llvm.global_ctors", "llvm.global_dtors"):
            raise refusal
        self.module.refusals.setdefault(symbol, refusal)
        if symbol.name in ("llvm.used", "llvm.compiler.used", "llvm.global.annotations"):
            self.module.retained.append(symbol)  # Or what it lists would be dropped in silence.

    def refuse_body(self, function: Function, refusal: Unsupported) -> None:
        self.refuse(function, refusal)
        function.blocks = [Builder(self.module).new_block("")]
        self.note_body(function, 0, [])

    def stand_in(self, header: Header, refusal: Unsupported, is_function: bool) -> Inst:
        """The address of a symbol whose own type or header is refused."""
        if not self._defers:
            raise refusal
        types = self.module.types
        header.signature = []
        if header.address_space not in self.types.triple.storage_classes:
            header.address_space = 0
        if is_function:
            self._forget_function(header)
            address = self.function(header, types.function(types.void, []))
        else:
            address = self.variable(header, types.u8)
        function = function_at(address)
        if function is not None and header.is_defined:
            self.refuse_body(function, refusal)
        self.refuse(symbol_at(address), refusal)
        return address

    def _forget_function(self, header: Header) -> None:
        """Undo what `function` had added when it met the refusal."""
        functions, entries = self.module.functions, self.module.entry_points
        if functions and _was_made_from(functions[-1], header):
            functions.pop()
        if entries and _was_made_from(entries[-1].function, header):
            del self.entry_points[entries.pop().function]

    def is_refused(self, symbol: Inst) -> bool:
        return symbol in self.module.refusals

    def variable(self, header: Header, type: Type) -> Inst:
        """Add a global variable, and give its address."""
        source = self.module.source
        if not is_value_type(type):
            raise source.invalid(
                header.source_pos, f"a variable cannot have the type '{self.types.spell(type)}'"
            )
        pointer = self._pointer(header)
        if pointer.space == StorageClass.Generic:
            pointer = self.module.types.untyped_pointer(StorageClass.CrossWorkgroup)
        operands = [self.module.types.operand(type)]
        variable = Inst(op.UntypedVariableKHR, pointer, operands, (pointer.space,))
        variable.name = header.name
        variable.source_pos = header.source_pos
        if "thread_local" in header.attributes.names:
            message = f"the thread-local variable '{header.name}' is not supported"
            help = "make it a local of the kernel"
            self.refuse(variable, source.unsupported(header.source_pos, message, help))
        is_constant = "constant" in header.attributes.names
        if header.linkage == "available_externally" and not is_constant:
            header.is_defined = False
        _link(variable, header)
        if "externally_initialized" in header.attributes.names:
            variable.flags |= SET_BY_HOST
            # Core SPIR-V has no word for it. This one is harmless, and no other producer's.
            if header.is_defined and pointer.space != StorageClass.Workgroup:
                variable.decorate(Decoration.Aliased)
            if header.is_defined and header.name:  # Or a driver would fold the initializer.
                set_linkage(variable, LinkageType.Export)
        elif is_constant:
            variable.decorate(Decoration.Constant)
        _align(variable, header.attributes.alignment)
        if self.allows("SPV_INTEL_vector_compute"):
            self._apply_vector_compute(variable, variable, header.attributes)
        if not header.name.startswith("llvm."):
            self.module.globals.append(variable)
        declared = self._pointer(header)
        if declared is pointer:
            return variable
        # No variable lives in generic memory, but its address can.
        return self.module.constants.expression(op.PtrCastToGeneric, declared, [variable], ())

    def initialize(self, variable: Inst, value: Inst) -> None:
        if value.type is not variable.args[0].type:
            message = f"the initializer of '{variable.name}' has the wrong type"
            raise self.module.source.invalid(variable.source_pos, message)
        linkage = variable.decoration(Decoration.LinkageAttributes)
        if variable.name.startswith("llvm."):
            self.lists[variable.name] = value.args if value.op == op.ConstantComposite else []
        elif value.op != op.Undef and not (linkage and linkage.literals[-1] == LinkageType.Import):
            if variable.type.space == StorageClass.Input:
                message = f"'{variable.name}' is in address space 7, which takes no initializer"
                help = "declare it external, or move it to address space 1 or 2"
                raise self.module.source.unsupported(variable.source_pos, message, help)
            variable.args.append(value)

    def function(self, header: Header, signature: Type) -> Inst:
        """Add a function, and give its address."""
        if self.types.metadata in signature.members and not header.name.startswith("llvm."):
            message = f"'{header.name}' is no intrinsic, so it cannot take metadata"
            raise self.module.source.invalid(header.source_pos, message)
        function = Function(signature, header.name)
        function.source_pos = header.source_pos
        names = header.attributes.names
        for name, control in _CONTROLS.items():
            if name in names:
                function.control |= control
        if self.options.extensions:
            self._apply_optional(header.attributes, function)
        if header.is_defined and ("spir_kernel" in names or "ptx_kernel" in names):
            self.entry_point(function)
        else:
            _link(function, header)
        for position, attributes in enumerate(header.signature[: len(signature.members)]):
            target = function.parameters[position - 1] if position else function
            self._apply(attributes, target, signature.members[position])
        for parameter in function.parameters:
            parameter.source_pos = header.source_pos
        if self.allows("SPV_INTEL_vector_compute"):
            targets: list[Inst] = [function, *function.parameters]
            self._apply_vector_compute(function, function, header.attributes)
            for target, attributes in zip(targets, header.signature, strict=False):
                self._apply_vector_compute(function, target, attributes)
        is_builtin = header.name.startswith("llvm.") or any(
            part in header.name for part in ("printf", "__spirv_")
        )
        if header.is_variadic:
            self.variadic.add(function)
            if is_builtin and not header.is_defined:
                self.variadic_builtins.add(function)
        if header.is_defined and self.is_refused(function):
            self.refuse_body(function, self.module.refusals[function])
        if not header.name.startswith("llvm.dbg."):
            self.module.functions.append(function)
        pointer = self._pointer(header)
        address = self.module.constants.get(
            op.ConstantFunctionPointerINTEL, pointer, [function], ()
        )
        address.source_pos = header.source_pos
        return address

    def intrinsic(self, name: str, signature: Type, source_pos: i64) -> Inst:
        """The address of an intrinsic that the input does not declare."""
        key = (name, signature)
        if key not in self._intrinsics:
            header = Header(name, source_pos)
            header.is_defined = False
            self._intrinsics[key] = self.function(header, signature)
        return self._intrinsics[key]

    def entry_point(self, function: Function) -> EntryPoint:
        """Make `function` a kernel, if it is not one yet."""
        if function not in self.entry_points:
            if function.result_type.op != op.TypeVoid:
                message = f"the kernel '{function.name}' must return void"
                raise self.module.source.invalid(function.source_pos, message)
            function.undecorate(Decoration.LinkageAttributes)
            entry = EntryPoint(ExecutionModel.Kernel, function, function.name)
            self.entry_points[function] = entry
            self.module.entry_points.append(entry)
        return self.entry_points[function]

    def export_alias(self, header: Header, aliasee: Inst) -> None:
        """Uses of an alias are uses of its aliasee, but other modules may link to its name."""
        if header.linkage not in _LINKAGES or not header.name:
            return
        target = function_at(aliasee)
        if target is None:
            message = f"the alias '{header.name}' is not exported: SPIR-V has no aliases of data"
            self.module.warn_at(header.source_pos, message)
            return
        alias = self.caller(header.name, [target])
        _link(alias, header)
        for parameter, original in zip(alias.parameters, target.parameters, strict=True):
            parameter.args = list(original.args)
            parameter.decorations = list(original.decorations or []) or None

    def caller(self, name: str, callees: list[Function]) -> Function:
        """A new function that passes its parameters to each of `callees`, which share a type."""
        function = Function(callees[0].type, name)
        builder = Builder(self.module)
        builder.source_pos = function.source_pos = callees[0].source_pos
        block = builder.new_block("")
        builder.out = block.body
        for callee in callees:
            builder.emit(op.FunctionCall, function.result_type, [callee, *function.parameters])
        results = [] if function.result_type.op == op.TypeVoid else [block.body[-1]]
        opcode = op.ReturnValue if results else op.Return
        block.terminator = builder.make(opcode, builder.types.void, results)
        function.blocks.append(block)
        self.module.functions.append(function)
        self.note_body(function, 0, callees)
        return function

    def note_body(self, function: Function, float_uses: int, callees: list[Function]) -> None:
        self.float_uses[function] = float_uses
        self.callees[function] = callees

    def apply_annotations(self) -> None:
        """Turn `__attribute__((annotate))` on functions and variables into decorations."""
        for entry in self.lists.get("llvm.global.annotations", []):
            if entry.op != op.ConstantComposite or len(entry.args) < 2:
                continue
            target = symbol_at(entry.args[0])
            text = symbol_at(entry.args[1])
            is_symbol = target.op == op.Function or target.op == op.UntypedVariableKHR
            if is_symbol and text.op == op.UntypedVariableKHR and len(text.args) == 2:
                data = bytes([(known_bits(byte) or 0) & 0xFF for byte in text.args[1].args])
                string = data.split(b"\0")[0].decode("utf-8", "surrogateescape")
                target.decorate(Decoration.UserSemantic, pack_string(string))

    def _apply_optional(self, attributes: Attributes, function: Function) -> None:
        has_optnone = self.allows("SPV_EXT_optnone") or self.allows("SPV_INTEL_optnone")
        if has_optnone and "optnone" in attributes.names:
            function.control |= FunctionControl.OptNoneEXT
        has_pointers = self.allows("SPV_INTEL_function_pointers")
        if has_pointers and "referenced-indirectly" in attributes.strings:
            function.decorate(Decoration.ReferencedIndirectlyINTEL)

    def _apply_vector_compute(self, symbol: Inst, target: Inst, attributes: Attributes) -> None:
        if any(name.startswith("VC") for name in attributes.strings):
            from spirula.llvm.read.vector_compute import apply_vector_compute

            kernel = self.entry_points.get(target) if isinstance(target, Function) else None
            try:
                apply_vector_compute(self.module, target, attributes.strings, kernel)
            except Unsupported as refusal:
                self.refuse(symbol, refusal)

    def _pointer(self, header: Header) -> Type:
        self.types.source_pos = header.source_pos
        return self.types.pointer(header.address_space)

    def _apply(self, attributes: Attributes, target: Inst, type: Type) -> None:
        is_pointer = type.is_pointer and target.op != op.Function
        if attributes.names and (is_pointer or type.op == op.TypeInt):
            for name, kind in (_POINTER_ATTRIBUTES if is_pointer else _INTEGER_ATTRIBUTES).items():
                if name in attributes.names:
                    target.decorate(Decoration.FuncParamAttr, (kind,))
        if not is_pointer:
            return
        _align(target, attributes.alignment)
        if "byval" in attributes.names or "sret" in attributes.names:
            pointee = attributes.type
            if pointee is None or not is_value_type(pointee):
                raise self.module.source.invalid(
                    self.types.source_pos, "byval and sret need a type"
                )
            target.args = [self.module.types.operand(pointee)]


def symbol_at(address: Inst) -> Inst:
    """The function or variable that a constant address names; any other value is left as it is."""
    while address.op == op.SpecConstantOp and (
        address.literals[0] == op.PtrCastToGeneric or address.literals[0] == op.GenericCastToPtr
    ):
        address = address.args[0]
    return address.args[0] if address.op == op.ConstantFunctionPointerINTEL else address


def function_at(address: Inst) -> Function | None:
    symbol = symbol_at(address)
    return symbol if isinstance(symbol, Function) else None


def _link(symbol: Inst, header: Header) -> None:
    if not header.is_defined:
        set_linkage(symbol, LinkageType.Import)
    elif header.name and header.linkage in _LINKAGES:
        set_linkage(symbol, _LINKAGES[header.linkage])


def _align(pointer: Inst, alignment: int) -> None:
    if alignment:
        pointer.decorate(Decoration.Alignment, (min(alignment, 1 << 31),))


def _was_made_from(function: Function, header: Header) -> bool:
    return function.name == header.name and function.source_pos == header.source_pos
