"""What the families share: a classified declaration, and the builder that lowers its calls."""

from __future__ import annotations

from spirula.builtins.mangling import Layers, is_signed, type_name
from spirula.builtins.rows import ANY, HANDLES, SIGNED, UNSIGNED, Row, fits, letters
from spirula.errors import InvalidInput, Unsupported
from spirula.grammar import op
from spirula.grammar.enums import Decoration, FunctionParameterAttribute, StorageClass
from spirula.ir.builder import Builder
from spirula.ir.constants import known_bits
from spirula.ir.graph import Block
from spirula.ir.module import Function, Module
from spirula.ir.values import Inst, Type, unpack_string
from spirula.options import Options

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from mypy_extensions import i64


class Callee:
    """A declared function, and once a family has accepted it, how to lower its calls."""

    def __init__(self, function: Function, name: str, mangled: list[Layers]) -> None:
        self.function = function
        # Without mangling; for an intrinsic, without `llvm.` and type suffixes.
        self.name = name
        self.mangled = mangled
        # The result, then the parameters.
        self.types = function.type.members
        # Builds the result from the arguments. None if a call simply becomes `opcode`.
        self.lower: Callable[[Lowering, Callee, list[Inst]], Inst | None] | None = None
        self.shape = ""
        self.opcode: i64 = 0
        self.operand_count: i64 = 0
        self.variant = 0
        self.is_still_called = False
        # The builtin that does the work, if this one only converts for it.
        self.inner: Callee | None = None

    @property
    def result(self) -> Type:
        return self.types[0]

    def is_signed(self, position: int) -> bool:
        return position < len(self.mangled) and is_signed(self.mangled[position])

    def accept(
        self,
        shape: str,
        lower: Callable[[Lowering, Callee, list[Inst]], Inst | None] | None,
        kind: str = ANY,
        opcode: int = 0,
        variant: int = 0,
    ) -> bool:
        """Take this way of lowering, if the signature has the shape."""
        if not fits(shape, kind, self.types):
            return False
        self.lower = lower
        self.shape = shape
        self.opcode = opcode
        self.operand_count = len(letters(shape)) - 1
        self.variant = variant
        return True

    def accept_row(
        self,
        rows: list[Row] | None,
        lower: Callable[[Lowering, Callee, list[Inst]], Inst | None] | None,
        more: str = "",
    ) -> bool:
        """`accept` the first row that fits, when it has the `more` parameters too."""
        sign = (SIGNED if self.is_signed(0) else UNSIGNED) if self.mangled else ANY
        for row in rows or []:
            if row.kind in (SIGNED, UNSIGNED) and row.kind != sign:
                continue
            if self.accept(row.shape + more, lower, row.kind, row.opcode, row.variant):
                return True
        return False

    def matches(self, call: Inst) -> bool:
        """Whether a call has the declared signature, which LLVM does not demand."""
        types = self.function.type.members
        args = call.args
        if call.type is not types[0] or len(args) < len(types):
            return False
        if len(args) > len(types) and not self.shape.endswith("*+"):
            return False
        for position in range(1, len(types)):
            if args[position].type is not types[position] and args[position].op != op.String:
                return False
        return True

    def has_plain_handles(self) -> bool:
        for letter, type in zip(letters(self.shape), self.types, strict=False):
            if letter in HANDLES and type.op != HANDLES[letter]:
                return True
        for layers, type in zip(self.mangled, self.types[1:], strict=False):
            if type.is_pointer and type_name(layers).startswith(("ocl_", "__spirv_")):
                return True
        return False

    def returned_in_memory(self) -> Type | None:
        """What the first parameter points at, if the result is returned through it."""
        for parameter in self.function.parameters[:1]:
            for note in parameter.decorations or []:
                is_attribute = note.kind == Decoration.FuncParamAttr and bool(parameter.args)
                if is_attribute and note.literals[0] == FunctionParameterAttribute.Sret:
                    return parameter.args[0].type
        return None


class Lowering(Builder):
    def __init__(self, module: Module, options: Options) -> None:
        super().__init__(module)
        self.options = options
        # What is made once for the module, by name.
        self.helpers: dict[str, Function] = {}
        self.variables: dict[str, Inst] = {}
        self.inputs: dict[int, Inst] = {}
        self.formats: dict[Inst, Inst] = {}
        # By their ids, and then their defaults.
        self.specialized: dict[int, dict[int, Inst]] = {}
        # The strings of the annotations that have been read.
        self.annotations: set[Inst] = set()
        # The types of cooperative matrices, once a call has asked for them.
        self.matrices: list[Type] = []
        # The functions that run enqueued blocks.
        self.invoked: list[Function] = []
        # The storage classes in which an atomic has 8 or 16 bits.
        self.subword_spaces: set[int] = set()
        # The declarations of traps that are called, and whether an arithmetic fence was dropped.
        self.traps: set[Inst] = set()
        self.drops_fences = False
        self.has_bfloats = False
        # The image, and perhaps the sampler, for each of a CUDA kernel's textures.
        self.handles: dict[Function, dict[Inst, list[Inst]]] = {}
        # The function and the call in hand.
        self.function = Function(self.types.function(self.types.void, []), "")
        self.call = Inst(op.Nop, self.types.void, [])
        # What is left to do when the function has been swept.
        self.temporaries: list[Inst] = []
        self.pairs: list[Inst] = []
        self.losses: list[tuple[Inst, str, str, str]] = []
        self.has_forwards = False
        self.drops_lifetimes = False

    def begin(self, function: Function) -> None:
        self.function = function
        self.temporaries = []
        self.pairs = []
        self.losses = []
        self.has_forwards = False
        self.drops_lifetimes = False

    def allows(self, extension: str) -> bool:
        return extension in self.module.target.extensions

    def kernel_allows(self, extension: str) -> bool:
        """For an extension whose instructions the routes to shaders do not know."""
        return not self.module.target.runs_shaders and self.allows(extension)

    def lacking(self, what: str, extension: str) -> Unsupported:
        message = f"{what} needs the extension {extension}, which spirula does not support"
        return self.refuse(message, "compute it with other operations")

    def use_extension(self, extension: str) -> None:
        """Declare one that the writer would not see the need for."""
        if extension not in self.module.extensions:
            self.module.extensions.append(extension)

    def refuse(self, message: str, help: str) -> Unsupported:
        return self.module.unsupported(self.call, message, help)

    def lose(self, loss: str, message: str, help: str) -> None:
        """The call's result is not what it should be, which matters only if it is used."""
        self.losses.append((self.call, loss, message, help))

    def literal(self, value: Inst, what: str) -> int:
        """The value of an argument that SPIR-V wants to know."""
        bits = known_bits(value)
        if bits is None:
            name = self.call.args[0].name
            raise self.refuse(f"{what} of '{name}' is not a constant", "pass a constant")
        return bits

    def perform(self, opcode: i64, args: list[Inst], literals: tuple[int, ...] = ()) -> Inst:
        """Emit an instruction that has no result."""
        return self.emit(opcode, self.types.void, args, literals)

    def pointing_at(self, pointer: Inst, pointee: Type) -> Inst:
        """`pointer`, for an instruction that dictates what it points at."""
        if pointer.type.space == StorageClass.Input:
            message = "this is given the address of a built-in variable"
            raise self.refuse(message, "copy the variable to private memory first")
        return self.bitcast(pointer, self.types.pointer(pointer.type.space, pointee))

    def written_at(self, pointer: Inst, pointee: Type) -> Inst:
        """`pointing_at`, for an instruction that writes there."""
        if pointer.type.space == StorageClass.UniformConstant:
            help = "keep the data in global or private memory"
            raise self.refuse("this writes to constant memory", help)
        return self.pointing_at(pointer, pointee)

    def byte_at(self, pointer: Inst, offset: Inst) -> Inst:
        args = [self.types.operand(self.types.u8), pointer, offset]
        return self.emit(op.UntypedPtrAccessChainKHR, pointer.type, args)

    def generic(self, pointer: Inst) -> Inst:
        if pointer.type.space == StorageClass.Generic:
            return pointer
        return self.emit(
            op.PtrCastToGeneric, self.types.untyped_pointer(StorageClass.Generic), [pointer]
        )

    def temporary(self, type: Type) -> Inst:
        """A new variable of the function in hand."""
        space = StorageClass.Function
        pointer = self.types.untyped_pointer(space)
        variable = self.make(op.UntypedVariableKHR, pointer, [self.types.operand(type)], (space,))
        self.temporaries.append(variable)
        return variable

    def global_variable(self, name: str, space: int, type: Type, value: Inst | None) -> Inst:
        """A new read-only variable."""
        args = [self.types.operand(type)] + ([] if value is None else [value])
        variable = Inst(op.UntypedVariableKHR, self.types.untyped_pointer(space), args, (space,))
        variable.name = name
        variable.decorate(Decoration.Constant)
        self.module.globals.append(variable)
        return variable

    def new_helper(self, name: str, result: Type, arguments: list[Inst]) -> Function:
        """An internal function, with no blocks yet, that can be called with `arguments`."""
        helper = Function(self.types.function(result, [value.type for value in arguments]), name)
        self.helpers[name] = helper
        return helper

    def enter(self, function: Function, name: str) -> Block:
        """Add a block to a helper, and emit into it from now on."""
        block = self.new_block(name)
        function.blocks.append(block)
        self.out = block.body
        return block

    def lanes_of(self, value: Inst) -> list[Inst]:
        if value.type.op != op.TypeVector:
            return [value]
        return [self.extract(value, lane) for lane in range(value.type.count)]

    def misused(self) -> InvalidInput:
        """For operands of the call in hand that LLVM's verifier rejects too."""
        message = f"the operands of '{self.call.args[0].name}' do not fit together"
        return self.module.invalid(self.call, message)

    def is_true(self, value: Inst) -> Inst:
        """C's truth of an integer."""
        if value.type.scalar.op == op.TypeBool:
            return value
        return self.compare(op.INotEqual, value, self.like(value, 0))

    def as_integer(self, truth: Inst, type: Type) -> Inst:
        """A bool as OpenCL returns it: 1 for a scalar, -1 in a lane."""
        if type.scalar.op == op.TypeBool:
            return truth
        true = self.constants.number(type, -1 if type.op == op.TypeVector else 1)
        return self.select(truth, true, self.constants.number(type, 0))

    def bits_of(self, value: Inst) -> Inst:
        integer = self.types.integer(value.type.scalar.width)
        return self.bitcast(value, self.types.shaped_like(value.type, integer))


def metadata_text(metadata: Inst) -> str:
    return unpack_string(metadata.literals) if metadata.op == op.String else ""


def first_argument(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    return args[0]


def nothing(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    return None if callee.result.op == op.TypeVoid else b.constants.zero(callee.result)


def load(classifier: str) -> Callable[[Callee], bool]:
    """The function `file.name` of this folder. A file is imported only when it is needed."""
    file, name = classifier.split(".")
    module = __import__(f"spirula.passes.from_llvm.builtin_calls.{file}", fromlist=[name])
    found: Callable[[Callee], bool] = getattr(module, name)
    return found
