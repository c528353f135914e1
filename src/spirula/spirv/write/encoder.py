"""Turns instructions into words, numbering ids and declaring types and constants on first use."""

from __future__ import annotations

from spirula.grammar import glsl_std, op, opencl_std
from spirula.grammar.enums import StorageClass
from spirula.grammar.instructions import INSTRUCTIONS
from spirula.input.limits import ALWAYS_FITS, MAX_GLOBAL_VARIABLES, MAX_LOCAL_VARIABLES
from spirula.ir import opcodes
from spirula.ir.graph import Block
from spirula.ir.opcodes import RAW, TYPE_OPERAND, is_variable
from spirula.ir.printer import block_name, describe
from spirula.ir.values import Inst, Type, pack_string, unpack_string
from spirula.spirv.binary import MAX_INSTRUCTION_WORDS, Words, ends_string, literal_words
from spirula.spirv.shapes import (
    IDS_THEN_ACCESS,
    MIXED,
    PLAIN_ACCESS,
    Expected,
    Shape,
    Shapes,
    stands_outside_functions,
)
from spirula.spirv.write.requirements import Requirements
from spirula.spirv.write.unstated import (
    is_half,
    require_for_instruction,
    require_for_type,
    require_half_values,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from mypy_extensions import i64

_MOST_MEMBERS: Final = MAX_INSTRUCTION_WORDS - 3
_CONTINUATIONS: Final = {
    op.TypeStruct: op.TypeStructContinuedINTEL,
    op.ConstantComposite: op.ConstantCompositeContinuedINTEL,
    op.SpecConstantComposite: op.SpecConstantCompositeContinuedINTEL,
    op.CompositeConstruct: op.CompositeConstructContinuedINTEL,
}


class Encoder:
    def __init__(self, needs: Requirements, refuses_excess: bool = False) -> None:
        """What is past a universal limit gets a warning, unless `refuses_excess`."""
        self.needs = needs
        # Four sections of the module that grow as things are first used.
        self.imports = Words()
        self.strings = Words()
        self.alias_scopes = Words()
        self.declarations = Words()
        # What has been written and has a name, decorations or flags, in order.
        self.annotated: list[Inst | Type | Block] = []
        # The functions, global variables and composite constants that each such thing mentions.
        self.mentions: dict[Inst, list[Inst]] = {}
        self.mentioned: list[Inst] = []
        # The id of each set whose instructions have opcodes of their own, by its first opcode.
        self.set_ids: dict[int, int] = {}
        self._module = needs.module
        self._shapes = Shapes()
        # What has been written under each id, and what was mentioned before being written.
        self._written: list[object] = [None] * needs.module.bound
        self._promised: list[Inst] = []
        self._promised_blocks: list[Block] = []
        self._forward_pointers: set[Type] = set()
        self._watches_halves = False
        self._refuses_excess = refuses_excess
        self._global_count: i64 = 0
        self._local_count: i64 = 0

    # Ids

    def _new_id(self) -> i64:
        self._written.append(None)
        self._module.bound += 1
        return self._module.bound - 1

    def _has_written(self, id: i64, thing: object) -> bool:
        return self._written[id] is thing

    def _claim(self, id: i64, thing: object) -> i64:
        if id == 0:
            id = self._new_id()
        elif self._written[id] is not None:
            what = describe(thing) if isinstance(thing, Inst) else "a type or a block"
            raise AssertionError(f"the id {id} is defined twice, last by {what}")
        self._written[id] = thing
        return id

    def is_defined(self, id: i64) -> bool:
        return self._written[id] is not None

    def adopt(self, id: i64, thing: object) -> None:
        """Take it that something has been written already, in words that are kept."""
        self._written[id] = thing

    def type(self, type: Type) -> i64:
        if not self._has_written(type.id, type) and type not in self._forward_pointers:
            self.declare(type)
        return type.id

    def value(self, value: Inst) -> i64:
        opcode = value.op
        if not self._has_written(value.id, value):
            if opcode == TYPE_OPERAND:
                return self.type(value.type)
            if is_declared_on_use(value):
                self.declare(value)
            else:
                value.id = value.id or self._new_id()
                self._promised.append(value)
        if _may_lead_to_variables(value):
            self.mentioned.append(value)
        return value.id

    def label(self, block: Block) -> i64:
        if not self._has_written(block.id, block):
            block.id = block.id or self._new_id()
            self._promised_blocks.append(block)
        return block.id

    def define_label(self, block: Block) -> i64:
        block.id = self._claim(block.id, block)
        if block.name:
            self.annotated.append(block)
        return block.id

    def define(self, inst: Inst) -> i64:
        inst.id = self._claim(inst.id, inst)
        if inst.name or inst.flags or inst.decorations is not None:
            self.annotated.append(inst)
        if self._watches_halves and is_half(inst.type.scalar):
            self._watches_halves = False
            require_half_values(self.needs)
        return inst.id

    def check_promises(self) -> None:
        for value in self._promised:
            if not self._has_written(value.id, value):
                raise AssertionError(f"a value is used but never written: {describe(value)}")
        for block in self._promised_blocks:
            if not self._has_written(block.id, block):
                raise AssertionError(f"a block is used but never written: {block_name(block)}")

    def _set_id(self, first_opcode: i64) -> i64:
        if first_opcode not in self.set_ids:
            is_opencl = first_opcode == opencl_std.FIRST
            name = pack_string(opencl_std.SET_NAME if is_opencl else glsl_std.SET_NAME)
            imported = Inst(op.ExtInstImport, self._module.types.void, [], name)
            self.instruction(self.imports, imported)
            self.set_ids[first_opcode] = imported.id
        return self.set_ids[first_opcode]

    # Universal limits

    def check_operand_count(self, inst: Inst) -> None:
        if len(inst.args) > ALWAYS_FITS or len(inst.literals) > ALWAYS_FITS:
            from spirula.spirv.universal_limits import Judge

            Judge(self._module, self._refuses_excess).check_instruction(inst)

    def _check_type_size(self, type: Type) -> None:
        if len(type.members) > ALWAYS_FITS or type.depth > ALWAYS_FITS:
            from spirula.spirv.universal_limits import Judge

            at = self.needs.at or self._module.types.operand(type)
            Judge(self._module, self._refuses_excess).check_type(at, type)

    def _count_variable(self, variable: Inst) -> None:
        if variable.type.space == StorageClass.Function:
            self._local_count += 1
        else:
            self._global_count += 1
        if self._global_count > MAX_GLOBAL_VARIABLES or self._local_count > MAX_LOCAL_VARIABLES:
            from spirula.spirv.universal_limits import Judge

            judge = Judge(self._module, self._refuses_excess)
            judge.check_variables(variable, self._global_count, self._local_count)

    # Instructions

    def shape(self, opcode: i64) -> Shape:
        """The shape of an opcode that is about to be written."""
        shape = self._shapes.known(opcode)
        if shape is not None:
            return shape
        if opcode not in INSTRUCTIONS:
            raise AssertionError(f"the opcode {opcode:#x} has no place in SPIR-V")
        self.needs.opcode(opcode)
        return self._shapes.learn(opcode)

    def end(self, out: Words) -> None:
        if not out.end():
            message = f"an instruction would be longer than {MAX_INSTRUCTION_WORDS} words"
            raise self.needs.refusal(message, "split the constant, type, switch or string")

    def instruction(self, out: Words, inst: Inst) -> None:
        """Write anything but a function, a phi or a branch."""
        opcode = inst.op
        if opcode >= RAW:
            result = (self.type(inst.type), self.define(inst)) if inst.id else ()
            out.instruction(opcode - RAW, (*result, *inst.literals))
            return
        shape = self.shape(opcode)
        require_for_instruction(self.needs, inst)
        self.check_operand_count(inst)
        if is_variable(opcode):
            self._count_variable(inst)
        out.begin(op.ExtInst if shape.is_extended else opcode)
        if shape.has_type:
            out.add(self.type(inst.type))
        if shape.has_result:
            out.add(self.define(inst))
        if shape.is_extended:
            out.add(self._set_id(opcode & ~0xFFFF))
            out.add(opcode & 0xFFFF)
        literals = inst.literals
        if opcode == op.Constant or opcode == op.SpecConstant:
            out.add_all(literal_words(literals[0], inst.type.width, inst.type.signed))
        elif shape.layout == MIXED or (
            shape.layout == IDS_THEN_ACCESS and len(literals) > 0 and literals[0] > PLAIN_ACCESS
        ):
            self.operands(out, shape.kinds, inst.args, literals)
        elif len(inst.args) > _MOST_MEMBERS and opcode in _CONTINUATIONS:
            self._write_members(out, opcode, inst.args)
        else:
            for arg in inst.args:
                out.add(self.value(arg))
            out.add_all(literals)
        self.end(out)

    def _write_members(self, out: Words, opcode: i64, members: list[Inst]) -> None:
        """Write more than one instruction holds, and leave the last instruction open."""
        continuation: i64 = _CONTINUATIONS[opcode]
        for position, member in enumerate(members):
            if position and position % _MOST_MEMBERS == 0:
                self.end(out)
                self.shape(continuation)
                out.begin(continuation)
            out.add(self.value(member))

    def operands(
        self, out: Words, kinds: list[str], args: list[Inst], literals: tuple[int, ...]
    ) -> None:
        """Interleave ids and literals as `kinds` say, and require what the enumerants need."""
        expected = Expected(kinds)
        next_arg: i64 = 0
        next_literal: i64 = 0
        while next_arg < len(args) or next_literal < len(literals):
            kind = expected.take()
            is_id = kind.startswith("Id")
            if not kind or (next_arg == len(args) if is_id else next_literal == len(literals)):
                raise AssertionError(f"the operands are not {kinds}: {self._describe_current()}")
            if is_id:
                out.add(self.value(args[next_arg]))
                next_arg += 1
                continue
            word = literals[next_literal]
            out.add(word)
            next_literal += 1
            if kind == "LiteralString":
                while not ends_string(literals[next_literal - 1]):
                    out.add(literals[next_literal])
                    next_literal += 1
            elif kind == "LiteralSpecConstantOpInteger":
                expected.replace(INSTRUCTIONS[word])
            elif kind == "LiteralExtInstInteger":
                from spirula.spirv.extended_sets import operand_row

                row = operand_row(unpack_string(args[0].literals), word)
                if row is not None:
                    expected.replace(row)
            elif not kind.startswith("Literal"):
                expected.add_parameters(self.needs.enumerant(kind, word))
        if expected.missing():
            raise AssertionError(f"no {expected.missing()} operand: {self._describe_current()}")

    def _describe_current(self) -> str:
        at = self.needs.at
        return "outside any instruction" if at is None else describe(at)

    # Declarations

    def declare(self, root: Inst | Type) -> None:
        """Write a type or a global value, unless it is written, after all that it is made of."""
        postponed: list[Inst | Type] = [root]
        while postponed:
            self._declare_tree(postponed.pop(), postponed)

    def _declare_tree(self, root: Inst | Type, postponed: list[Inst | Type]) -> None:
        path = [_Frame(root, self._parts(root))]
        on_path: set[Inst | Type] = {root}
        while path:
            frame = path[-1]
            if not frame.parts:
                on_path.remove(path.pop().thing)
                self._write_declaration(frame.thing)
                continue
            part = frame.parts.pop()
            if self._has_written(part.id, part):
                continue
            if isinstance(frame.thing, Type) and part in self._forward_pointers:
                continue
            if part not in on_path:
                on_path.add(part)
                path.append(_Frame(part, self._parts(part)))
            elif isinstance(part, Inst):
                message = "a global's initializer depends on its own address"
                raise self.needs.refusal(message, "set that pointer at run time instead")
            else:
                # Cut the cycle at a pointer, which is finished once the rest of the cycle is.
                while not part.is_pointer:
                    last = path.pop().thing
                    on_path.remove(last)
                    if isinstance(last, Type) and last.is_pointer:
                        part = last
                        postponed.append(last)
                self._write_forward_pointer(part)

    def _parts(self, thing: Inst | Type) -> list[Inst | Type]:
        """What must be declared before it, last first."""
        parts: list[Inst | Type] = []
        if isinstance(thing, Type):
            parts.extend(thing.members)
            args = self._type_args(thing)
        else:
            if self.shape(thing.op).has_type:
                parts.append(thing.type)
            args = thing.args
        if thing.decorations is not None:
            args = args + [arg for decoration in thing.decorations for arg in decoration.args]
        for arg in args:
            if arg.op == TYPE_OPERAND:
                parts.append(arg.type)
            elif is_declared_on_use(arg):
                parts.append(arg)
        parts.reverse()
        return parts

    def _type_args(self, type: Type) -> list[Inst]:
        if type.op != op.TypeArray or type.args:
            return type.args
        types = self._module.types
        return [
            self._module.constants.number(types.u64 if type.count >> 32 else types.u32, type.count)
        ]

    def _write_forward_pointer(self, pointer: Type) -> None:
        self._forward_pointers.add(pointer)
        pointer.id = pointer.id or self._new_id()
        self.shape(op.TypeForwardPointer)
        self.declarations.begin(op.TypeForwardPointer)
        self.declarations.add(pointer.id)
        self.declarations.add(pointer.space)
        self.end(self.declarations)

    def _write_declaration(self, thing: Inst | Type) -> None:
        if self._has_written(thing.id, thing):
            return
        if isinstance(thing, Type):
            self._write_type(thing)
        elif thing.op == op.ExtInstImport:
            self.instruction(self.imports, thing)
        elif thing.op == op.String:
            self.instruction(self.strings, thing)
        elif opcodes.is_alias_declaration(thing.op):
            self.instruction(self.alias_scopes, thing)
        else:
            outer = self.mentioned
            self.mentioned = []
            self.instruction(self.declarations, thing)
            if self.mentioned:
                self.mentions[thing] = self.mentioned
            self.mentioned = outer

    def _write_type(self, type: Type) -> None:
        kinds = self.shape(type.op).kinds
        require_for_type(self.needs, type)
        self._check_type_size(type)
        if is_half(type):
            self._watches_halves = self._module.is_kernel
        type.id = self._claim(type.id, type)
        if type.name or type.decorations or type.member_names or type.member_decorations:
            self.annotated.append(type)
        args = [self._module.types.operand(member) for member in type.members]
        self.declarations.begin(type.op)
        self.declarations.add(type.id)
        if type.op == op.TypeStruct and len(args) > _MOST_MEMBERS:
            self._write_members(self.declarations, type.op, args)
        else:
            self.operands(self.declarations, kinds, args + self._type_args(type), type.literals)
        self.end(self.declarations)


class _Frame:
    def __init__(self, thing: Inst | Type, parts: list[Inst | Type]) -> None:
        self.thing = thing
        self.parts = parts


def is_global_variable(value: Inst) -> bool:
    return is_variable(value.op) and value.type.space != StorageClass.Function


def is_declared_on_use(value: Inst) -> bool:
    return stands_outside_functions(value.op) or is_global_variable(value)


def _may_lead_to_variables(value: Inst) -> bool:
    opcode = value.op
    if op.ConstantComposite <= opcode <= op.Function:
        return opcode == op.Function or len(value.args) > 0
    return opcode == op.ConstantFunctionPointerINTEL or is_global_variable(value)
