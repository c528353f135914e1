"""Identifiers: the source's own where WGSL allows them, and never two alike."""

from __future__ import annotations

from spirula.builtins.webgpu import FORMATS
from spirula.grammar import op
from spirula.ir.values import Inst

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from mypy_extensions import i64

_KEYWORDS: Final = """
    alias break case const const_assert continue continuing default diagnostic discard else enable
    false fn for if let loop override requires return struct switch true var while
    NULL Self abstract active alignas alignof as asm asm_fragment async attribute auto await become
    binding_array cast catch class co_await co_return co_yield coherent column_major common compile
    compile_fragment concept const_cast consteval constexpr constinit crate debugger decltype delete
    demote demote_to_helper do dynamic_cast enum explicit export extends extern external fallthrough
    filter final finally friend from fxgroup get goto groupshared highp impl implements import
    inline instanceof interface layout lowp macro macro_rules match mediump meta mod module move mut
    mutable namespace new nil noexcept noinline nointerpolation non_coherent noncoherent
    noperspective null nullptr of operator package packoffset partition pass patch pixelfragment
    precise precision premerge priv protected pub public readonly ref regardless register
    reinterpret_cast require resource restrict self set shared sizeof smooth snorm static
    static_assert static_cast std subroutine super target template this thread_local throw trait try
    type typedef typeid typename typeof union unless unorm unsafe unsized use using varying virtual
    volatile wgsl where with writeonly yield
"""
# Not keywords, but a declaration would hide them from the text that needs them.
_PREDECLARED: Final = """
    array atomic bitcast bool f16 f32 f64 i32 i64 u32 u64 ptr sampler sampler_comparison
    function private workgroup uniform storage read write read_write
    vec2 vec3 vec4 vec2f vec3f vec4f vec2h vec3h vec4h vec2i vec3i vec4i vec2u vec3u vec4u
    mat2x2f mat2x3f mat2x4f mat3x2f mat3x3f mat3x4f mat4x2f mat4x3f mat4x4f
    mat2x2h mat2x3h mat2x4h mat3x2h mat3x3h mat3x4h mat4x2h mat4x3h mat4x4h
    texture_1d texture_2d texture_2d_array texture_3d texture_cube texture_cube_array
    texture_multisampled_2d texture_depth_2d texture_depth_2d_array texture_depth_cube
    texture_depth_cube_array texture_depth_multisampled_2d texture_storage_1d texture_storage_2d
    texture_storage_2d_array texture_storage_3d
"""
_BUILTIN_FUNCTIONS: Final = """
    abs acos acosh all any arrayLength asin asinh atan atan2 atanh ceil clamp cos cosh
    countLeadingZeros countOneBits countTrailingZeros cross degrees determinant distance dot
    dot4I8Packed dot4U8Packed dpdx dpdxCoarse dpdxFine dpdy dpdyCoarse dpdyFine exp exp2 extractBits
    faceForward firstLeadingBit firstTrailingBit floor fma fract frexp fwidth fwidthCoarse
    fwidthFine insertBits inverseSqrt ldexp length log log2 max min mix modf normalize pow
    quantizeToF16 radians reflect refract reverseBits round saturate select sign sin sinh smoothstep
    sqrt step tan tanh transpose trunc pack2x16float pack2x16snorm pack2x16unorm pack4x8snorm
    pack4x8unorm unpack2x16float unpack2x16snorm unpack2x16unorm unpack4x8snorm unpack4x8unorm
    unpack4xI8 unpack4xU8 atomicAdd atomicAnd atomicCompareExchangeWeak atomicExchange atomicLoad
    atomicMax atomicMin atomicOr atomicStore atomicSub atomicXor storageBarrier textureBarrier
    workgroupBarrier workgroupUniformLoad textureDimensions textureGather textureGatherCompare
    textureLoad textureNumLayers textureNumLevels textureNumSamples textureSample textureSampleBias
    textureSampleCompare textureSampleCompareLevel textureSampleGrad textureSampleLevel textureStore
    subgroupAdd subgroupAll subgroupAnd subgroupAny subgroupBallot subgroupBroadcast
    subgroupBroadcastFirst subgroupElect subgroupExclusiveAdd subgroupExclusiveMul
    subgroupInclusiveAdd subgroupInclusiveMul subgroupMax subgroupMin subgroupMul subgroupOr
    subgroupShuffle subgroupShuffleDown subgroupShuffleUp subgroupShuffleXor subgroupXor
    quadBroadcast quadSwapDiagonal quadSwapX quadSwapY
"""
KEYWORDS: Final = set(_KEYWORDS.split())
BUILTIN_FUNCTIONS: Final = set(_BUILTIN_FUNCTIONS.split())
_RESERVED: Final = KEYWORDS | set(_PREDECLARED.split()) | {row[0] for row in FORMATS.values()}
# What clang and LLVM call the values for which the source has no name.
_MADE_UP: Final = """
    add agg and arraydecay arrayidx arrayinit astype bf call cast cmp coerce compoundliteral cond
    conv dec div extract extractVec foldExtExtBinop frombool idx idxprom inc incdec indvar indvars
    isnull land lcssa lftr lnot loadVec loadedv lor lsr mul narrow neg niter not or phi pre reass
    ref rem scevgep sext sh shl shr shuffle spec splat storedv storemerge sub switch sw tmp tobool
    trunc umax umin smax smin unroll vecext vecinit vecins vext wide xor xtraiter zext
"""
_LLVM_TEMPORARIES: Final = set(_MADE_UP.split())
# The same of glslang, DXC and Slang.
_SHADER_TEMPORARIES: Final = (
    "@entryPointOutput", "entryPointParam_", "param.var.", "temp.var.", "out.var.",
)  # fmt: skip
_KERNEL_BODY: Final = "__clang_ocl_kern_imp_"


def source_name(inst: Inst, was_kernel: bool) -> str:
    """What the source calls a value or a variable, as far as its name in the input tells."""
    name = inst.name
    if not name:
        return ""
    if not was_kernel:
        is_numbered = name.startswith("_S") and name[2:].isdigit()
        is_made_up = name == "indexable" or name == "flattenTemp" or is_numbered
        return "" if is_made_up or name.startswith(_SHADER_TEMPORARIES) else name
    # Each of LLVM's passes appends a word or a number: `sum.0.i.lcssa` is a version of `sum`.
    stem, _, rest = name.partition(".")
    if name.startswith("to_") and rest:  # A flag, named after its block.
        return f"{stem.replace(_KERNEL_BODY, '')}_{rest.partition('.')[0].rstrip('0123456789')}"
    is_version = inst.op == op.Variable and (rest[:1].isdigit() or rest.startswith("addr"))
    if not is_version and stem.rstrip("0123456789") in _LLVM_TEMPORARIES:
        return ""
    if stem == "retval":
        return "result"
    return stem + "_root" if stem and rest.endswith("root") else stem


def port_name(name: str) -> str:
    """A stage's input or output, without what its compiler has put before the source's name."""
    if name.startswith(("in.var.", "out.var.")):
        return name.partition(".var.")[2]
    if name.startswith(("@entryPointOutput", "entryPointParam_")):
        return name.partition(".")[2] or "result"
    return name


def is_incidental(name: str) -> bool:
    """Whether a shader's name is only worth keeping if the value needs one anyway."""
    return name == "param" or name.startswith("gl_")


def identifier(name: str, fallback: str) -> str:
    """`name` with what WGSL does not allow in an identifier replaced."""
    if not name.isidentifier():
        # glslang appends the parameter types to a function's name: `shade(vf3;f1;`.
        stem = name.partition("(")[0]
        name = "".join([c if ("_" + c).isidentifier() else "_" for c in stem]).strip("_")
        if name and not name.isidentifier():
            name = f"{fallback}_{name}"
    if name.startswith("__"):
        name = "_" + name.lstrip("_")
    return fallback if name == "" or name == "_" else name


class Names:
    """The names of the module's scope, and of the one function being written.

    A variable or an entry point may have a builtin function's name, unless that is in `avoided`.
    Whether the text also calls that builtin is known only at the end: see `hidden_builtins`.
    """

    def __init__(self, avoided: set[str]) -> None:
        self._global = _RESERVED | avoided
        self._local: set[str] = set()
        self._global_suffixes: dict[str, int] = {}
        self._local_suffixes: dict[str, int] = {}
        self._temporaries: i64 = 0
        self._numbered: list[str] = []
        self._borrowed: set[str] = set()

    def enter_function(self) -> None:
        self._local = set()
        self._local_suffixes = {}
        self._temporaries = 0

    def is_taken(self, name: str) -> bool:
        return name in self._global

    def in_module(self, name: str, fallback: str) -> str:
        chosen = self._unused(identifier(name, fallback), self._global_suffixes)
        self._global.add(chosen)
        return chosen

    def callable(self, name: str, fallback: str) -> str:
        """The name of a function or a struct, whose uses look like calls of a builtin."""
        name = identifier(name, fallback)
        return self.in_module(name + "_" if name in BUILTIN_FUNCTIONS else name, fallback)

    def in_function(self, name: str) -> str:
        if not name:
            return self.temporary()
        name = identifier(name, "value")
        if name in _RESERVED:
            name += "_"
        if name in self._global_suffixes:  # Those numbers need not be tried again.
            self._local_suffixes.setdefault(name, self._global_suffixes[name])
        chosen = self._unused(name, self._local_suffixes)
        self._local.add(chosen)
        return chosen

    def temporary(self) -> str:
        while True:
            if self._temporaries == len(self._numbered):
                self._numbered.append(f"t{self._temporaries + 1}")
            name = self._numbered[self._temporaries]
            self._temporaries += 1
            if name not in self._local and name not in self._global:
                self._local.add(name)
                return name

    def hidden_builtins(self, text: str) -> set[str]:
        """The builtin functions that `text` calls, although a declaration has their name."""
        return {name for name in self._borrowed if _is_called(name, text)}

    def _unused(self, stem: str, suffixes: dict[str, int]) -> str:
        name = stem
        while name in self._global or name in self._local:
            suffix = suffixes[stem] = suffixes.get(stem, 0) + 1
            name = f"{stem}_{suffix}"
        if name in BUILTIN_FUNCTIONS:
            self._borrowed.add(name)
        return name


def member_names(names: list[str]) -> list[str]:
    """Legal and distinct names for the members of one struct."""
    chosen = []
    taken: set[str] = set()
    for index, name in enumerate(names):
        name = identifier(name, f"member{index}")
        while name in KEYWORDS or name in taken:
            name += f"_{index}" if name in taken else "_"
        taken.add(name)
        chosen.append(name)
    return chosen


def mentions(text: str, name: str) -> bool:
    at = text.find(name)
    while at >= 0:
        end = at + len(name)
        is_start = at == 0 or not ("_" + text[at - 1]).isidentifier()
        if is_start and (end == len(text) or not ("_" + text[end]).isidentifier()):
            return True
        at = text.find(name, at + 1)
    return False


def _is_called(name: str, text: str) -> bool:
    """Whether `text` calls a builtin function. No function of its own has the name of one."""
    at = text.find(name + "(")
    while at >= 0:
        if not ("_" + text[at - 1]).isidentifier() and text[at - 3 : at] != "fn ":
            return True
        at = text.find(name + "(", at + 1)
    return False
