"""What the families share: the builder that declares builtins and calls them."""

from __future__ import annotations

from spirula.builtins.mangling import mangle
from spirula.errors import Unsupported
from spirula.grammar import op
from spirula.grammar.enums import Decoration, FunctionParameterAttribute, LinkageType, StorageClass
from spirula.ir.builder import Builder
from spirula.ir.module import Function, Module, linkage, set_linkage
from spirula.ir.types import is_alike
from spirula.ir.values import Inst, Type, unpack_string
from spirula.options import Options
from spirula.passes.to_llvm.builtin_calls.names import parameter_layers, source_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from mypy_extensions import i64


class Speller(Builder):
    def __init__(self, module: Module, options: Options) -> None:
        super().__init__(module)
        self.is_opencl = options.builtins != "spirv"
        self.is_opencl_1 = options.builtins == "cl1.2"
        self.declared: list[Function] = []
        self._callees: dict[tuple[object, ...], Function] = {}
        self.symbols = {symbol_of(function): function for function in module.functions}
        # The instruction in hand.
        self.inst = Inst(op.Nop, self.types.void, [])
        # The new variables of the function in hand.
        self.temporaries: list[Inst] = []

    def replacing(self, inst: Inst) -> None:
        super().replacing(inst)
        self.inst = inst

    def refuse(self, message: str, help: str) -> Unsupported:
        return self.module.unsupported(self.inst, message, help)

    def call(
        self,
        name: str,
        result: Type,
        args: list[Inst],
        letters: str = "s",
        control: i64 = 0,
        pointee: Type | None = None,
    ) -> Inst:
        """Call an overloaded builtin. `names` explains the `letters`."""
        parts: list[object] = [name, result, letters, pointee]
        for value in args:
            parts.append(value.type)
        key = tuple(parts)
        callee = self._callees.get(key)
        if callee is None:
            parameters = [value.type for value in args]
            symbol = self.mangled(name, parameters, letters, pointee)
            signature = self.types.function(result, parameters)
            if name.startswith("__spirv_") and self._clashes(symbol, signature):
                name += f"_R{source_name(result, True)}_{len(self.declared)}"
                symbol = self.mangled(name, parameters, letters, pointee)
            callee = self._callees[key] = self.declare(symbol, signature, control)
        return self.emit(op.FunctionCall, result, [callee, *args])

    def call_symbol(self, symbol: str, result: Type, args: list[Inst], control: i64 = 0) -> Inst:
        """Call a function whose name is not mangled."""
        signature = self.types.function(result, [value.type for value in args])
        return self.emit(op.FunctionCall, result, [self.declare(symbol, signature, control), *args])

    def call_into(self, name: str, result: Type, args: list[Inst], letters: str) -> Inst:
        """Call an overloaded builtin that returns a struct, as C does: through a pointer."""
        place = self.temporary(result)
        parameters = [value.type for value in args]
        signature = self.types.function(self.types.void, [place.type, *parameters])
        callee = self.declare(self.mangled(name, parameters, letters, None), signature, 0)
        mark_pointer(self, callee.parameters[0], FunctionParameterAttribute.Sret, result)
        self.emit(op.FunctionCall, self.types.void, [callee, place, *args])
        return self.load(place)

    def mangled(self, name: str, parameters: list[Type], letters: str, pointee: Type | None) -> str:
        is_opencl = not name.startswith("__spirv_")
        layers = [
            parameter_layers(type, letters[min(position, len(letters) - 1)], pointee, is_opencl)
            for position, type in enumerate(parameters)
        ]
        return mangle(name, layers)

    def declare(self, symbol: str, signature: Type, control: i64) -> Function:
        """The module's one declaration of this name."""
        found = self.symbols.get(symbol)
        if found is not None:
            if not self._clashes(symbol, signature):
                return found
            self._move_aside(found)
        callee = self.symbols[symbol] = Function(signature, symbol)
        callee.control = control
        set_linkage(callee, LinkageType.Import)
        self.declared.append(callee)
        return callee

    def _clashes(self, symbol: str, signature: Type) -> bool:
        found = self.symbols.get(symbol)
        return found is not None and (bool(found.blocks) or not _are_alike(found.type, signature))

    def _move_aside(self, function: Function) -> None:
        """A builtin takes its name from a function that no other module can count on."""
        symbol = symbol_of(function)
        is_kernel = any(entry.function is function for entry in self.module.entry_points)
        if is_kernel or linkage(function) in (LinkageType.Import, LinkageType.Export):
            message = f"the builtin '{symbol}' has the name of another function of the module"
            raise self.refuse(message, "rename that function, or spell builtins in another way")
        function.undecorate(Decoration.LinkageAttributes)
        function.name = f"{symbol}.own"

    def temporary(self, type: Type) -> Inst:
        """A new variable of the function in hand."""
        space = StorageClass.Function
        variable = self.make(op.Variable, self.types.pointer(space, type), [], (space,))
        self.temporaries.append(variable)
        return variable

    def in_memory(self, value: Inst) -> Inst:
        """A pointer to a copy of `value`."""
        place = self.temporary(value.type)
        self.store(place, value)
        return place

    def generic(self, pointer: Inst) -> Inst:
        type = pointer.type
        if not type.is_pointer:
            raise self.module.invalid(self.inst, "an operand that must be a pointer is none")
        if type.space == StorageClass.Generic:
            return pointer
        wide = self.types.get(type.op, type.members, (StorageClass.Generic,))
        return self.emit(op.PtrCastToGeneric, wide, [pointer])

    def is_true(self, value: Inst) -> Inst:
        return self.compare(op.INotEqual, value, self.like(value, 0))

    def as_integer(self, truth: Inst, scalar: Type, true: int = 1) -> Inst:
        type = self.types.shaped_like(truth.type, scalar)
        return self.select(truth, self.constants.number(type, true), self.constants.number(type, 0))

    def finish(self, inst: Inst, result: Inst, start: i64) -> None:
        """Let `inst` stand for `result`, which ends what was emitted from `start` on."""
        count: i64 = len(self.out) - start
        if count and self.out[-1] is result and result.type is inst.type:
            inst.become(result.op, result.args, result.literals)
            self.out[-1] = inst
        elif inst.type is not self.types.void:
            inst.become(op.CopyObject, [result])
            self.out.append(inst)
        # What was promised of the whole need not hold for a part.
        if count != 1 or inst.type.scalar.op != op.TypeFloat:
            inst.flags = 0


def mark_pointer(b: Speller, parameter: Inst, attribute: int, pointee: Type) -> None:
    """Make a parameter of a declaration `sret` or `byval`."""
    if parameter.decorations is None:
        parameter.decorate(Decoration.FuncParamAttr, (attribute,))
        parameter.args = [b.types.operand(pointee)]


def symbol_of(function: Function) -> str:
    found = function.decoration(Decoration.LinkageAttributes)
    return function.name if found is None else unpack_string(found.literals)


def _are_alike(first: Type, second: Type) -> bool:
    """Whether two signatures are one to LLVM."""
    members, others = first.members, second.members
    return len(members) == len(others) and all(map(is_alike, members, others))
