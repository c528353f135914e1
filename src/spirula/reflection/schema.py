"""The reflection's types, as docs/reflection.md defines them. Only type checkers import this."""

from typing import NotRequired, TypedDict

# A number, or a list of an operator and its operands. None is for one that cannot be given.
Formula = object
# The type of a kernel's data. Its `kind` says which other keys it has.
DataType = dict[str, object]


class Source(TypedDict):
    name: str


class Interpolation(TypedDict):
    type: str
    sampling: str


class PortAttributes(TypedDict):
    """It has either `builtin` or `location`."""

    type: str
    builtin: NotRequired[str]
    location: NotRequired[int]
    interpolation: NotRequired[Interpolation]
    blendSrc: NotRequired[int]
    invariant: NotRequired[bool]


class Port(PortAttributes):
    """An input or output of an entry point."""

    source: Source


class ArgumentSource(Source):
    type: str


class ArgumentAttributes(TypedDict):
    kind: str
    binding: NotRequired[int]
    offset: NotRequired[int]
    size: NotRequired[int]
    override: NotRequired[int]
    borderAlphaOverride: NotRequired[int]
    startOffset: NotRequired[int]
    type: NotRequired[DataType]
    elementType: NotRequired[DataType]
    channelOrderOverride: NotRequired[int]
    channelDataTypeOverride: NotRequired[int]


class Argument(ArgumentAttributes):
    source: ArgumentSource


class EntryPointDetails(TypedDict, total=False):
    """The keys that only some entry points have."""

    workgroupSize: list[int]
    workgroupSizeOverrides: list[list[int]]
    limitFormulas: dict[str, Formula]
    immediateSize: int
    # Only a kernel has the rest.
    arguments: list[Argument]
    workDimOverride: int
    dynamicSharedOverride: int
    subgroupSize: int
    usesGroups: bool


class EntryPoint(EntryPointDetails):
    name: str
    source: Source
    stage: str
    inputs: list[Port]
    outputs: list[Port]
    bindings: list[int]


class Override(TypedDict):
    id: int
    name: str
    type: str
    default: bool | int | float | None
    source: Source
    required: NotRequired[bool]


class BufferLayout(TypedDict):
    type: str
    minBindingSize: int


class SamplerLayout(TypedDict):
    type: str


class TextureLayout(TypedDict):
    sampleType: str
    viewDimension: str
    multisampled: bool


class StorageTextureLayout(TypedDict):
    access: str
    format: str
    viewDimension: str


class Layout(TypedDict):
    """A `GPUBindGroupLayoutEntry`, with exactly one of the last four keys."""

    binding: int
    visibility: int
    buffer: NotRequired[BufferLayout]
    sampler: NotRequired[SamplerLayout]
    texture: NotRequired[TextureLayout]
    storageTexture: NotRequired[StorageTextureLayout]


class Texels(TypedDict):
    format: str
    size: int
    offset: int


class Variable(TypedDict):
    name: str
    offset: int
    size: int


class PrintfArgument(TypedDict):
    type: str
    lanes: int


PrintfFormat = TypedDict(
    "PrintfFormat",
    {"text": str | None, "arguments": list[PrintfArgument], "assert": NotRequired[bool]},
)


class BindingSource(TypedDict):
    """Its `kind` says which other keys it has."""

    kind: str
    name: NotRequired[str]
    set: NotRequired[int]
    binding: NotRequired[int]
    type: NotRequired[str]
    element: NotRequired[int]
    inputAttachmentIndex: NotRequired[int]
    viewDimension: NotRequired[str]
    format: NotRequired[str]
    texels: NotRequired[Texels]
    argument: NotRequired[int]
    size: NotRequired[int]
    initializer: NotRequired[str]
    variables: NotRequired[list[Variable]]
    formats: NotRequired[list[PrintfFormat]]
    strings: NotRequired[str]
    normalized: NotRequired[bool]
    addressing: NotRequired[str]
    filter: NotRequired[str]


class Binding(TypedDict):
    name: str
    group: int
    binding: int
    layout: Layout
    source: BindingSource


class Adaptation(TypedDict):
    kind: str
    id: NotRequired[int]
    mode: NotRequired[str]
    rule: NotRequired[str]
    size: NotRequired[int]


class Reflection(TypedDict):
    version: int
    features: list[str]
    languageFeatures: list[str]
    limits: dict[str, int]
    entryPoints: list[EntryPoint]
    overrides: list[Override]
    bindings: list[Binding]
    adaptations: list[Adaptation]
