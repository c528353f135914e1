"""Casting each pointer whose type is not the one that its use needs."""

from __future__ import annotations

from spirula.grammar import op
from spirula.ir.builder import Builder
from spirula.ir.graph import Block
from spirula.ir.module import Function, Module
from spirula.ir.values import Inst, Type
from spirula.passes.to_opencl.pointees.inference import accessed_type
from spirula.passes.to_opencl.pointees.typed_forms import TypedForms, typed_access_chain

TYPE_CHECKING = False
if TYPE_CHECKING:
    from mypy_extensions import i64


def insert_casts(module: Module, forms: TypedForms) -> None:
    caster = _Caster(module, forms)
    for function in module.functions:
        caster.visit(function)


class _Caster:
    def __init__(self, module: Module, forms: TypedForms) -> None:
        self.module = module
        self.types = module.types
        self.forms = forms
        self.build = Builder(module)
        # The latest cast of each value in the block in hand.
        self.casts: dict[Inst, Inst] = {}
        self.has_forwards = False

    def visit(self, function: Function) -> None:
        self.has_forwards = False
        for block in function.blocks:
            self._visit_block(block)
            if block.terminator.op == op.ReturnValue:
                self._coerce(block.terminator, 0, function.result_type)
        for block in function.blocks:
            for phi in block.phis:
                if phi.type.width == 0:
                    for position in range(len(phi.args)):
                        # At the end of the predecessor, so that no edge is split.
                        self._enter(phi.sources[position].body)
                        self._coerce(phi, position, phi.type)
        if self.has_forwards:
            function.follow_forwards()

    def _enter(self, body: list[Inst]) -> None:
        self.build.out = body
        if self.casts:
            self.casts.clear()

    def _visit_block(self, block: Block) -> None:
        body: list[Inst] = []
        self._enter(body)
        for inst in block.body:
            if inst.type.width == 0 or not op.SNegate <= inst.op <= op.IsNormal:
                self._visit(inst)
            if inst.forward is None:
                body.append(inst)
        block.body = body

    def _visit(self, inst: Inst) -> None:
        opcode = inst.op
        args = inst.args
        if opcode in (op.UntypedInBoundsPtrAccessChainKHR, op.UntypedPtrAccessChainKHR):
            inst.op = typed_access_chain(opcode)
            self._point_at(inst, 0, self.forms.type(args.pop(0).type))
        elif accessed_type(inst) is not None:
            self._visit_access(inst)
        elif opcode == op.FunctionCall:
            signature = args[0].type.members
            for position in range(1, len(args)):
                self._coerce(inst, position, signature[position])
            self._receive(inst, signature[0])
        elif opcode == op.FunctionPointerCallINTEL or opcode == op.AsmCallINTEL:
            self._visit_unnamed_call(inst)
        elif inst.type.width == 0 and inst.type.op != op.TypeVector:
            self._visit_aggregate_or_pointer(inst)
        elif opcode in (op.PtrEqual, op.PtrNotEqual, op.PtrDiff):
            self._type_constants(inst)
            self._coerce(inst, 1, args[0].type)
        else:
            self._type_constants(inst)

    def _visit_unnamed_call(self, call: Inst) -> None:
        """Every pointer that it passes or returns points at bytes."""
        parameters = [self.forms.in_bytes(arg.type) for arg in call.args[1:]]
        result = self.forms.in_bytes(call.type)
        for position, parameter in enumerate(parameters, 1):
            self._coerce(call, position, parameter)
        if call.op == op.FunctionPointerCallINTEL:
            self._point_at(call, 0, self.types.function(result, parameters))
        self._receive(call, result)

    def _visit_access(self, inst: Inst) -> None:
        """Where memory holds a pointer of another type, cast the pointer and not its address."""
        address = inst.args[0].type
        held = address.element if address.op == op.TypePointer else self.types.void
        if inst.op != op.Load and inst.op != op.AtomicLoad:
            self.forms.check_writable(inst)
        if inst.op == op.Store:
            stored = inst.args[1].type
            fits = stored.is_pointer and stored.space == held.space
            self._coerce(inst, 1, held if fits else self.forms.type(stored))
        elif inst.op == op.Load and held.is_pointer and held.space == inst.type.space:
            self._receive(inst, held)
            return
        accessed = accessed_type(inst)
        assert accessed is not None
        self._point_at(inst, 0, accessed)

    def _visit_aggregate_or_pointer(self, inst: Inst) -> None:
        opcode = inst.op
        type = inst.type
        if opcode in (op.Select, op.CopyObject):
            for position in range(opcode == op.Select, len(inst.args)):
                self._coerce(inst, position, type)
        elif opcode in (op.PtrCastToGeneric, op.GenericCastToPtr, op.GenericCastToPtrExplicit):
            self.forms.check_cast(inst)
            self._point_at(inst, 0, type.element)
        elif opcode == op.CompositeConstruct:
            for position in range(len(inst.args)):
                self._coerce(inst, position, type.member(position))
        elif opcode == op.CompositeInsert:
            self._coerce(inst, 1, type)
            for index in inst.literals:
                type = type.member(index)
            self._coerce(inst, 0, type)
        elif opcode == op.Variable and inst.args:
            self._coerce(inst, 0, type.element)
        elif opcode in (op.AtomicFlagClear, op.AtomicFlagTestAndSet):
            self._point_at(inst, 0, self.types.u32)
        elif opcode == op.CopyMemorySized:
            self.forms.check_writable(inst)
            self._type_constants(inst)
        else:
            self._type_constants(inst)
            if opcode == op.Bitcast and inst.args[0].type is type:
                inst.forward = inst.args[0]
                self.has_forwards = True
            elif opcode in (op.LifetimeStart, op.LifetimeStop):
                inst.literals = (0,)  # A size may be given only for memory that has no type.

    def _type_constants(self, inst: Inst) -> None:
        """Type the constants among operands that may point at anything."""
        position: i64 = 0
        for arg in inst.args:
            if arg.type.width == 0 and arg.type.op != op.TypeVector:
                self._coerce(inst, position, self.forms.type(arg.type))
            position += 1

    def _point_at(self, inst: Inst, position: i64, pointee: Type) -> None:
        type = inst.args[position].type
        if type.op != op.TypePointer or type.members[0] is not pointee:
            self._coerce(inst, position, self.types.pointer(type.space, pointee))

    def _coerce(self, inst: Inst, position: i64, type: Type) -> None:
        value = inst.args[position]
        if value.type is type:
            return
        if value.op == op.ConstantFunctionPointerINTEL:
            self.forms.check_function_pointer(inst, value)
        value = self.forms.constant(value, type)
        if value.type is not type and type.is_pointer:
            cast = self.casts.get(value)
            if cast is None or cast.type is not type:
                self.build.replacing(inst)
                cast = self.casts[value] = self.build.emit(op.Bitcast, type, [value])
            value = cast
        inst.args[position] = value

    def _receive(self, inst: Inst, type: Type) -> None:
        """Let `inst` yield a `type`, and cast that to the type that its users expect."""
        if inst.type is not type:
            self.build.replacing(inst)
            produced = self.build.emit(inst.op, type, inst.args, inst.literals)
            inst.become(op.Bitcast, [produced])
