"""Reading a function: its parameters, and its instructions into blocks."""

from __future__ import annotations

from spirula.grammar import op
from spirula.grammar.instructions import INSTRUCTIONS
from spirula.ir.faults import Fault
from spirula.ir.graph import Block, Merge, Phi
from spirula.ir.module import Function
from spirula.ir.opcodes import FIRST_VENDOR_OPCODE, RAW, is_terminator
from spirula.ir.values import Inst, Location, Type
from spirula.spirv.binary import word_at
from spirula.spirv.read.decoder import Decoder
from spirula.spirv.shapes import is_type_declaration, stands_outside_functions

TYPE_CHECKING = False
if TYPE_CHECKING:
    from mypy_extensions import i64


class FunctionReader:
    """Reads one function. Faults that the IR cannot show are added to `faults`, and repaired."""

    def __init__(self, decoder: Decoder, names: dict[int, str], faults: list[Fault]) -> None:
        self._decoder = decoder
        self._faults = faults
        self._void = decoder.module.types.void
        self._function = self._header(names)
        # Each block that has been mentioned. Until it is read, it ends in an OpNop.
        self._blocks: dict[int, Block] = {}

    def read(self) -> Function:
        decoder = self._decoder
        function = self._function
        self._advance()
        for parameter in function.parameters:
            self._parameter(parameter)
            self._advance()
        strays = self._strays()
        while decoder.opcode == op.Label:
            block = self._block()
            decoder.location = None
            self._advance()
            block.body[:0] = strays
            block.body.extend(self._strays())
            strays = []
            function.blocks.append(block)
        if decoder.opcode != op.FunctionEnd:
            raise decoder.invalid(f"expected OpLabel or OpFunctionEnd, not {decoder.name()}")
        decoder.finish()
        for block in self._blocks.values():
            if block.terminator.op == op.Nop:
                message = f"{decoder.spell(block.id)} is not a block of this function"
                raise decoder.module.source.invalid(block.terminator.source_pos, message)
        decoder.location = None
        decoder.module.source.enter_function(decoder.source_pos + 1, "")
        return function

    def _advance(self) -> None:
        decoder = self._decoder
        while decoder.advance():
            if decoder.opcode == op.Line or decoder.opcode == op.NoLine:
                read_line(decoder)
            elif decoder.opcode != op.Nop:
                return
        raise decoder.invalid("the module ends inside a function")

    def _strays(self) -> list[Inst]:
        """Debug information between blocks, where spirv-opt leaves it. It joins a block."""
        strays = []
        while self._decoder.opcode == op.ExtInst:
            strays.append(self._ordinary())
            if strays[-1].type is not self._void or strays[-1].op != op.ExtInst:
                raise self._decoder.invalid("an instruction stands outside any block")
            self._advance()
        return strays

    def _ordinary(self) -> Inst:
        decoder = self._decoder
        inst = decoder.unknown_instruction() if decoder.is_unknown() else decoder.instruction()
        if decoder.met_unknown:  # Some of its operands may be ids that cannot be told apart.
            decoder.make_raw(inst)
        decoder.complete(inst)
        if inst.id:
            decoder.define(inst.id, inst)
        return inst

    def _fault(self, rule: str, block: Block, message: str, help: str, at: Inst | None) -> None:
        self._faults.append(Fault(self._function, rule, [block], message, help, at))

    def _here(self) -> Inst:
        """A stand-in for the current instruction, for a fault to point at."""
        inst = Inst(self._decoder.opcode, self._void, [])
        inst.source_pos = self._decoder.source_pos
        return inst

    def _header(self, names: dict[int, str]) -> Function:
        decoder = self._decoder
        header = decoder.instruction()
        signature = header.args[0].type
        if signature.op != op.TypeFunction or header.args[0] is not signature.operand:
            raise decoder.invalid("the last operand of OpFunction is not a function type")
        if signature.members[0] is not header.type:
            raise decoder.invalid("the function's result type is not that of its function type")
        function = Function(signature, names.get(header.id, ""))
        function.control = header.literals[0]
        self._define(function, header.id)
        decoder.module.source.enter_function(
            decoder.source_pos, function.name or decoder.spell(function.id)
        )
        return function

    def _parameter(self, parameter: Inst) -> None:
        decoder = self._decoder
        if decoder.opcode != op.FunctionParameter or decoder.type() is not parameter.type:
            raise decoder.invalid("the function's parameters are not those of its function type")
        self._define(parameter, decoder.word())
        decoder.finish()

    def _define(self, inst: Inst, id: i64) -> None:
        inst.id = id
        inst.source_pos = self._decoder.source_pos
        inst.location = self._decoder.location
        self._decoder.define(id, inst)

    def _label(self) -> Block:
        id = self._decoder.word()
        block = self._blocks.get(id)
        if block is None:
            block = self._blocks[id] = Block("", Inst(op.Nop, self._void, []))
            block.id = id
            block.terminator.source_pos = self._decoder.source_pos
        return block

    def _block(self) -> Block:
        decoder = self._decoder
        block = self._label()
        decoder.finish()
        decoder.define(block.id, block)
        merge_end: i64 = 0
        while True:
            self._advance()
            opcode = decoder.opcode
            is_last = is_terminator(opcode)
            is_merge = opcode == op.LoopMerge or opcode == op.SelectionMerge
            if merge_end and not is_merge and not (is_last and decoder.start == merge_end):
                message = (
                    "an instruction stands between the merge instruction of {0} and its branch"
                )
                help = "move the merge instruction down, to directly before the branch"
                self._fault("merge-placement", block, message, help, self._here())
                merge_end = 0
            if is_last:
                self._terminator(block)
                return block
            if opcode == op.Phi:
                self._phi(block)
            elif is_merge:
                self._merge(block)
                merge_end = decoder.end
            elif opcode == op.Undef:
                undefined = decoder.instruction()
                decoder.define(undefined.id, decoder.module.constants.undefined(undefined.type))
            elif _belongs_in_a_block(opcode) or decoder.is_unknown():
                block.body.append(self._ordinary())
            elif opcode == op.CompositeConstructContinuedINTEL:
                self._continue_composite(block)
            elif opcode == op.Label or opcode == op.FunctionEnd:
                if not block.body or block.body[-1].op < RAW or block.body[-1].id:
                    raise decoder.invalid(f"the block {decoder.spell(block.id)} has no terminator")
                block.terminator = block.body.pop()
                decoder.step_back()
                return block
            else:
                raise decoder.invalid(f"{decoder.name()} cannot stand in a block")

    def _phi(self, block: Block) -> None:
        decoder = self._decoder
        phi = Phi(decoder.type(), [], [])
        # Debug information may stand among phis. It joins the body, and so moves behind them.
        if block.body and block.body[-1].op != op.ExtInst:
            message = "a phi of {0} follows an instruction that is not a phi"
            self._fault("phi-placement", block, message, "move it to the top of {0}", phi)
        self._define(phi, decoder.word())
        while decoder.at < decoder.end:
            phi.args.append(decoder.value())
            phi.sources.append(self._label())
        decoder.complete(phi)
        block.phis.append(phi)

    def _merge(self, block: Block) -> None:
        decoder = self._decoder
        if block.merge is not None:
            message = "{0} has a second merge instruction"
            self._fault("merge-placement", block, message, "keep only one", self._here())
        is_loop = decoder.opcode == op.LoopMerge
        merge = self._label()
        continue_target = self._label() if is_loop else None
        if decoder.end == decoder.at + 1 and decoder.peek() == 0:
            block.merge = Merge(merge, continue_target, (0,))
            return
        # Some vendors' loop controls have more parameters than the grammar can state.
        kinds = ["LoopControl", "LiteralInteger*"] if is_loop else ["SelectionControl"]
        control = Inst(op.Nop, self._void, [])
        decoder.operands(control, kinds)
        block.merge = Merge(merge, continue_target, control.literals)

    def _continue_composite(self, block: Block) -> None:
        decoder = self._decoder
        if not block.body or block.body[-1].op != op.CompositeConstruct:
            raise decoder.invalid(f"{decoder.name()} follows nothing that it could continue")
        composite = block.body[-1]
        # Older grammars gave it a type and a result.
        if isinstance(decoder.meaning(decoder.peek()), Type):
            decoder.type()
            decoder.define(decoder.word(), composite)
        while decoder.at < decoder.end:
            composite.args.append(decoder.value())
        decoder.complete(composite)

    def _terminator(self, block: Block) -> None:
        decoder = self._decoder
        opcode = decoder.opcode
        if opcode > op.Switch:
            block.terminator = self._ordinary()
            return
        inst = block.terminator
        inst.op = opcode
        inst.source_pos = decoder.source_pos
        inst.location = decoder.location
        if opcode != op.Branch:
            inst.args.append(decoder.value())
        is_complete = decoder.complete(inst)
        block.targets.append(self._label())
        if opcode == op.BranchConditional:
            block.targets.append(self._label())
            if decoder.at < decoder.end:
                weights: list[int] = [decoder.word(), decoder.word()]
                inst.literals = tuple(weights)
        elif opcode == op.Switch:
            selector = inst.args[0]
            self._cases(block, selector.type if is_complete else self._type_ahead(selector.id))
        decoder.finish()

    def _cases(self, block: Block, selector: Type) -> None:
        decoder = self._decoder
        cases = []
        while decoder.at < decoder.end:
            cases.append(decoder.number(selector))
            block.targets.append(self._label())
        if len(set(cases)) != len(cases):
            raise decoder.invalid("OpSwitch has two cases for one value")
        block.terminator.literals = tuple(cases)

    def _type_ahead(self, id: i64) -> Type:
        """The type of a value in a later block, which only a wrong block order calls for."""
        decoder = self._decoder
        type = decoder.meaning(word_at(decoder.data, decoder.find_definition(id) + 1))
        if not isinstance(type, Type):
            raise decoder.invalid(f"{decoder.spell(id)} is not a value")
        return type


def read_line(decoder: Decoder) -> None:
    """Take in an OpLine or an OpNoLine."""
    decoder.location = None
    if decoder.opcode == op.Line:
        file = decoder.value()
        if file.op != op.String:
            raise decoder.invalid("the file of OpLine is not an OpString")
        decoder.location = Location(decoder.text_of(file), decoder.word(), decoder.word())
    decoder.finish()


def _belongs_in_a_block(opcode: i64) -> bool:
    if opcode < op.VectorExtractDynamic:
        return opcode == op.ExtInst or op.FunctionCall <= opcode < op.Decorate
    if opcode < op.TypePipeStorage:
        return opcode != op.Label
    if opcode < FIRST_VENDOR_OPCODE:
        if op.ModuleProcessed <= opcode <= op.DecorateId:
            return False
    elif opcode not in INSTRUCTIONS:
        return True  # The decoder says that it is unknown.
    elif opcode in (op.DecorateString, op.MemberDecorateString, op.MemberDecorateIdEXT):
        return False
    elif opcode == op.CompositeConstructContinuedINTEL:
        return False  # It adds to what is there already.
    return not is_type_declaration(opcode) and not stands_outside_functions(opcode)
