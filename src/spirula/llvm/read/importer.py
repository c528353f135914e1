"""Builds function bodies: memory, calls and control flow, on top of `Operations`."""

from __future__ import annotations

from spirula.grammar import op
from spirula.grammar.enums import Capability, Decoration, MemoryAccess, StorageClass
from spirula.ir.constants import float_bits, known_bits
from spirula.ir.graph import Block, Phi
from spirula.ir.module import Function, follow_forwards
from spirula.ir.values import Inst, Type, pack_string, split_string, unpack_string
from spirula.llvm import vocabulary as llvm
from spirula.llvm.read.attachments import Attachments
from spirula.llvm.read.operations import (
    ADDS,
    MULTIPLIES,
    STRICTLY_MULTIPLIES,
    Operations,
    fast_math,
)
from spirula.llvm.read.symbols import Attributes, Symbols, function_at
from spirula.llvm.read.types import is_value_type

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from mypy_extensions import i64

_MAX_ALIGNMENT: Final = 1 << 31
# The intrinsics of whose calls the attributes matter.
_ANNOTATED: Final = (
    "llvm.mem", "llvm.masked.", "llvm.fpbuiltin.", "llvm.matrix.", "llvm.vp.",
    "llvm.experimental.vp.", "llvm.experimental.memset.",
)  # fmt: skip
# The parts of an intrinsic's name which say that it multiplies or adds floats.
_MULTIPLYING: Final = frozenset(["fmul", "multiply"])
_ADDING: Final = frozenset(["fadd", "fsub", "multiply"])
_MAX_ERROR: Final = "fpbuiltin-max-error"


class Importer(Operations):
    """A reader calls `begin`, then `enter` and the instructions of each block, then `finish`."""

    def __init__(self, symbols: Symbols) -> None:
        super().__init__(symbols.types)
        self.symbols = symbols
        self.attachments = Attachments(symbols.module, symbols.options)
        # Stands for an instruction that was dropped, and for a terminator that is yet to come.
        self.nothing = Inst(op.Nop, self.types.void, [])
        self.function = Function(self.types.function(self.types.void, []), "")
        self.block = Block("", self.nothing)
        # Whether anything but a phi has used a value before its definition.
        self.looks_ahead = False
        self._callees: list[Function] = []
        self._accesses: dict[int, tuple[int, ...]] = {}
        self._assembly: dict[tuple[Inst, Type], Inst] = {}
        self._states_errors = symbols.allows("SPV_INTEL_fp_max_error")

    def begin(self, function: Function, source_pos: i64) -> None:
        self.module.source.enter_function(source_pos, function.name)
        self.function = function
        self.looks_ahead = False
        self.float_uses = 0
        self._callees = []

    def add_block(self) -> Block:
        """A block that branches can name before it is entered."""
        return Block("", self.nothing)

    def enter(self, block: Block) -> None:
        block.index = len(self.function.blocks)
        self.function.blocks.append(block)
        self.block = block
        self.out = block.body

    def is_new(self, result: Inst) -> bool:
        """Whether the current instruction made `result`, which may then take its name."""
        return result.source_pos == self.source_pos and result.op != op.SpecConstantOp

    def placeholder(self, type: Type) -> Inst:
        """Stands for a value until `resolve` is told its definition."""
        return self.make(op.Nop, type, [])

    def resolve(self, placeholder: Inst, value: Inst) -> None:
        if placeholder.type is not value.type:
            spell = self.maker.spell
            types = f"'{spell(value.type)}', but was used as '{spell(placeholder.type)}'"
            raise self.invalid(f"this value has the type {types}")
        # Unreachable code may define a value as a cast of itself.
        is_circular = value.resolved() is placeholder
        placeholder.forward = self.constants.undefined(value.type) if is_circular else value

    def finish(self) -> None:
        if self.looks_ahead:
            self.function.follow_forwards()
        self._check_edges()
        self.symbols.note_body(self.function, self.float_uses, self._callees)

    def require(self, extension: str, what: str, alternative: str) -> None:
        if not self.symbols.allows(extension):
            help = f"pass --extension {extension} for an OpenCL consumer that has it, or "
            message = f"{what} needs the extension {extension}"
            raise self.module.source.unsupported(self.source_pos, message, help + alternative)

    # Memory

    def allocate(self, type: Type, count: Inst | None, alignment: int, space: int) -> Inst:
        self.check_sized(type)
        is_generic = self.maker.triple.storage_classes.get(space) == StorageClass.Generic
        if space != self.maker.triple.alloca_space and not is_generic:
            help = "make it a global variable of that address space"
            raise self.unsupported(f"an alloca in address space {space}", help)
        if count is not None:
            if count.type.op != op.TypeInt and count.type.op != op.TypeBool:
                raise self.wrong_type("an integer count", count.type)
            known = known_bits(count)
            if known is None:
                return self._allocate_at_run_time(type, count, alignment, space)
            if known != 1:
                type = self.types.array(type, known)
        pointer = self.types.untyped_pointer(StorageClass.Function)
        operands = [self.types.operand(type)]
        inst = self.emit(op.UntypedVariableKHR, pointer, operands, (StorageClass.Function,))
        if alignment:
            inst.decorate(Decoration.Alignment, (min(alignment, _MAX_ALIGNMENT),))
        return self._reinterpret(inst, self.maker.pointer(space))

    def _allocate_at_run_time(self, type: Type, count: Inst, alignment: int, space: int) -> Inst:
        what = "an alloca of variable size"
        self.require("SPV_INTEL_variable_length_array", what, "give it a constant size")
        if count.type.op == op.TypeBool:
            count = self.convert(llvm.ZEXT, count, self.types.u32)
        elif count.type.width > 64:
            count = self.convert(llvm.TRUNC, count, self.types.u64)
        element = self.types.operand(self.types.u8 if type.op == op.TypeBool else type)
        pointer = self.types.untyped_pointer(StorageClass.Function)
        inst = self.emit(op.UntypedVariableLengthArrayINTEL, pointer, [element, count])
        if alignment:
            inst.decorate(Decoration.Alignment, (min(alignment, _MAX_ALIGNMENT),))
        return self._reinterpret(inst, self.maker.pointer(space))

    def read(self, type: Type, pointer: Inst, alignment: int, is_volatile: bool) -> Inst:
        self.check_access(type, pointer)
        return self.emit(op.Load, type, [pointer], self._access(alignment, is_volatile))

    def write(self, pointer: Inst, value: Inst, alignment: int, is_volatile: bool) -> Inst:
        self.check_access(value.type, pointer)
        access = self._access(alignment, is_volatile)
        return self.emit(op.Store, self.types.void, [pointer, value], access)

    def check_access(self, type: Type, pointer: Inst) -> None:
        if pointer.type.space < 0:
            raise self.wrong_type("a pointer", pointer.type)
        self.check_sized(type)

    def _access(self, alignment: int, is_volatile: bool) -> tuple[int, ...]:
        key = alignment * 2 + 1 if is_volatile else alignment * 2
        found = self._accesses.get(key)
        if found is None:
            mask = MemoryAccess.Aligned | (MemoryAccess.Volatile if is_volatile else 0)
            operands = [mask, min(max(alignment, 1), _MAX_ALIGNMENT)]
            found = self._accesses[key] = tuple(operands)
        return found

    def freeze(self, value: Inst) -> Inst:
        self.module.require_capability(Capability.PoisonFreezeKHR)
        return self.unary(op.FreezeKHR, value)

    # Calls

    def metadata_argument(self, text: str) -> Inst:
        return self.make(op.String, self.symbols.types.metadata, [], pack_string(text))

    def call(self, result: Type, operands: list[Inst], flags: i64) -> Inst:
        """`operands` are the callee's address and the arguments."""
        callee = function_at(operands[0])
        if callee is None:
            if any(argument.type is self.symbols.types.metadata for argument in operands):
                raise self.invalid("only an intrinsic can take metadata")
            if operands[0].op == op.AsmINTEL:
                return self._call_assembly(result, operands)
            help = "call the function by name"
            return self._call_pointer(result, operands, "a call through a function pointer", help)
        if callee.name.startswith("llvm.dbg."):
            return self.nothing
        if not self._fits(callee, result, operands):
            if callee in self.module.refusals:  # It is a stand-in, whose signature is not its own.
                raise self.module.refusals[callee]
            used = self.types.function(result, [argument.type for argument in operands[1:]])
            spell = self.maker.spell
            what = f"calling '{callee.name}', which is '{spell(callee.type)}', as '{spell(used)}'"
            help = "make the call and the function agree, with a fixed list of parameters"
            if callee.name.startswith("llvm.") or callee in self.symbols.variadic:
                raise self.unsupported(what, help)
            return self._call_pointer(result, operands, what + ",", help)
        operands[0] = callee
        has_size = len(operands) == 3 and operands[1].type is self.types.u64
        if has_size and callee.name.startswith("llvm.lifetime."):
            # A marker covers its whole variable whatever its size says, and LLVM 22 has no size.
            operands[1] = self.constants.number(self.types.u64, -1)
        if result.scalar.op == op.TypeFloat and callee.name.startswith("llvm."):
            parts = callee.name.split(".")
            if not _MULTIPLYING.isdisjoint(parts):
                self.note_float_use(MULTIPLIES, flags)
            if not _ADDING.isdisjoint(parts) and "atomicrmw" not in parts:
                self.note_float_use(ADDS, flags)
        self._callees.append(callee)
        inst = self.emit(op.FunctionCall, result, operands)
        inst.flags = fast_math(flags)
        return inst

    def _call_pointer(self, result: Type, operands: list[Inst], what: str, help: str) -> Inst:
        if not operands[0].type.is_pointer:
            raise self.wrong_type("a pointer to a function", operands[0].type)
        if not self.module.is_cuda:  # There it is refused later, if a chosen kernel reaches it.
            self.require("SPV_INTEL_function_pointers", what, help)
        self.float_uses |= ADDS | STRICTLY_MULTIPLIES  # For all that is known of the callee.
        return self.emit(op.FunctionPointerCallINTEL, result, operands)

    def _call_assembly(self, result: Type, operands: list[Inst]) -> Inst:
        if self.module.is_cuda:
            return self._call_ptx(result, operands)
        self.require("SPV_INTEL_inline_assembly", "inline assembly", "use builtin functions")
        types = self.types
        signature = types.function(result, [argument.type for argument in operands[1:]])
        key = (operands[0], signature)
        if key not in self._assembly:
            triple = "spir64" if types.pointer_width == 64 else "spir"
            name = pack_string(f"{triple}-unknown-unknown")
            args = [
                types.operand(signature),
                self.constants.get(op.AsmTargetINTEL, types.void, [], name),
            ]
            assembly = self._assembly[key] = self.make(
                op.AsmINTEL, result, args, key[0].literals[:-1]
            )
            if key[0].literals[-1]:
                assembly.decorate(Decoration.SideEffectsINTEL)
            self.module.globals.append(assembly)
        return self.emit(op.AsmCallINTEL, result, [self._assembly[key], *operands[1:]])

    def _call_ptx(self, result: Type, operands: list[Inst]) -> Inst:
        """It becomes a call with its text and its constraints, for `lower_calls` to expand."""
        text, rest = split_string(operands[0].literals)
        strings = [self.metadata_argument(text), self.metadata_argument(unpack_string(rest))]
        arguments = strings + operands[1:]
        signature = self.types.function(result, [argument.type for argument in arguments])
        name = "llvm.spirula.ptx.volatile" if operands[0].literals[-1] else "llvm.spirula.ptx"
        callee = self.symbols.intrinsic(name, signature, self.source_pos)
        return self.call(result, [callee, *arguments], 0)

    def reads_attributes(self, callee_name: str) -> bool:
        """Whether `annotate_call` has a use for a call's attributes. A pointer has no name."""
        return not callee_name or self._states_errors or callee_name.startswith(_ANNOTATED)

    def annotate_call(self, call: Inst, function: Attributes, arguments: list[Attributes]) -> None:
        if call.op == op.FunctionPointerCallINTEL:
            if not self.module.is_cuda and any("byval" in each.names for each in arguments):
                help = "pass a pointer to a copy: SPIR-V's grammar has no way to mark the argument"
                raise self.unsupported("a byval argument in a call through a pointer", help)
        elif call.op == op.FunctionCall:
            if call.args[0].name.startswith(_ANNOTATED):
                self._align_transfer(call, [argument.alignment for argument in arguments])
            if _MAX_ERROR in function.strings and call.type.scalar.op == op.TypeFloat:
                self._limit_error(call, function.strings[_MAX_ERROR])

    def _limit_error(self, call: Inst, ulps: str) -> None:
        self.require("SPV_INTEL_fp_max_error", f'"{_MAX_ERROR}"', "remove the attribute")
        try:
            bits = float_bits(float(ulps.removesuffix("f")), 32)
        except ValueError:
            raise self.invalid(f'"{_MAX_ERROR}" must be a number') from None
        call.decorate(Decoration.FPMaxErrorDecorationINTEL, (bits,))

    def _align_transfer(self, call: Inst, alignments: list[int]) -> None:
        """Give `call` the alignment that all its pointers have. 0 stands for none given."""
        pairs = zip(call.args[1:], alignments, strict=False)
        of_pointers = [
            alignment for argument, alignment in pairs if argument.type.scalar.is_pointer
        ]
        least: int = min(of_pointers, default=0)
        if least:
            call.literals = (min(least, _MAX_ALIGNMENT),)

    def _fits(self, callee: Function, result: Type, operands: list[Inst]) -> bool:
        signature = callee.type.members
        if signature[0] is not result or len(operands) < len(signature):
            return False
        for position in range(1, len(signature)):
            if operands[position].type is not signature[position]:
                return False
        return len(operands) == len(signature) or callee in self.symbols.variadic_builtins

    # Control flow

    def phi(self, type: Type, values: list[Inst], sources: list[Block]) -> Inst:
        if self.out:
            raise self.invalid("a phi must stand at the top of its block")
        if not is_value_type(type):
            raise self.invalid(f"no value has the type '{self.maker.spell(type)}'")
        phi = Phi(type, values, sources)
        phi.source_pos = self.source_pos
        self.block.phis.append(phi)
        return phi

    def leave(self, value: Inst | None) -> Inst:
        result = self.function.result_type
        if value is None:
            if result.op != op.TypeVoid:
                raise self.invalid(
                    f"this function must return a value of type '{self.maker.spell(result)}'"
                )
            return self._terminate(op.Return, [])
        self.expect(value, result)
        return self._terminate(op.ReturnValue, [value])

    def unreachable(self) -> Inst:
        return self._terminate(op.Unreachable, [])

    def jump(self, target: Block) -> Inst:
        self.block.targets.append(target)
        return self._terminate(op.Branch, [])

    def jump_if(self, condition: Inst, if_true: Block, if_false: Block) -> Inst:
        self.expect(condition, self.types.boolean)
        if if_true is if_false:
            return self.jump(if_true)
        self.block.targets = [if_true, if_false]
        return self._terminate(op.BranchConditional, [condition])

    def switch(self, selector: Inst, cases: list[Inst], targets: list[Block]) -> Inst:
        """`targets` are the default, then one for each case."""
        if selector.type.op != op.TypeInt and selector.type.op != op.TypeBool:
            raise self.wrong_type("an integer", selector.type)
        values: list[int] = []
        for case in cases:
            self.expect(case, selector.type)
            bits = known_bits(case)
            if bits is None:
                raise self.invalid("a case of a switch must be a constant integer")
            values.append(bits)
        if len(set(values)) != len(values):
            raise self.invalid("two cases of this switch have the same value")
        self.block.targets = targets
        inst = self._terminate(op.Switch, [selector])
        inst.literals = tuple(values)
        return inst

    def _terminate(self, opcode: i64, operands: list[Inst]) -> Inst:
        inst = self.block.terminator = self.make(opcode, self.types.void, operands)
        return inst

    def _check_edges(self) -> None:
        blocks = self.function.blocks
        predecessors: dict[Block, list[Block]] = {}
        for block in blocks:
            for target in block.targets:
                if target.index == 0:
                    self.source_pos = block.terminator.source_pos
                    raise self.invalid("nothing may branch to the entry block")
                if target.phis:
                    known = predecessors.get(target)
                    if known is None:
                        predecessors[target] = [block]
                    elif known[-1] is not block:
                        known.append(block)
        for block in blocks:
            for phi in block.phis:
                follow_forwards(phi)
                self._check_phi(phi, predecessors.get(block) or [])

    def _check_phi(self, phi: Phi, predecessors: list[Block]) -> None:
        """Check that `phi` has one value for each predecessor, and drop repeated entries."""
        sources = phi.sources
        if len(sources) == 2 and len(predecessors) == 2:
            first = predecessors[0]
            second = predecessors[1]
            if (sources[0] is first and sources[1] is second) or (
                sources[0] is second and sources[1] is first
            ):
                return
        entries: dict[Block, Inst] = {}
        for position, source in enumerate(sources):
            value = phi.args[position]
            if entries.setdefault(source, value) is not value:
                self.source_pos = phi.source_pos
                raise self.invalid("this phi has two different values for one predecessor")
        if len(entries) != len(predecessors) or not all(b in entries for b in predecessors):
            self.source_pos = phi.source_pos
            raise self.invalid("this phi must have a value for each predecessor, and no others")
        if len(entries) != len(sources):
            phi.sources = list(entries)
            phi.args = list(entries.values())
