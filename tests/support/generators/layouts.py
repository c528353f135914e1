"""Seeded GLSL shaders that copy parts of random types between buffers of different layouts.

Binding 0 is a uniform buffer, and 1 and 2 are storage buffers; `WORDS` words fill any of them. The
shader only moves data, so a driver that runs it as it stands gives the expected bytes.
"""

import random
from dataclasses import dataclass

WORDS = 8192
PACKINGS = ("std140", "std430", "scalar")
VECTOR_PREFIXES = {"float": "", "int": "i", "uint": "u"}


@dataclass(frozen=True)
class Type:
    """It has `count` parts of type `element`, or else `members`, or else none."""

    name: str
    element: "Type | None" = None
    count: int = 0
    members: tuple = ()


def generate(seed):
    return _Writer(random.Random(seed)).shader()


def _vector(scalar, count):
    return Type(f"{VECTOR_PREFIXES[scalar]}vec{count}", Type(scalar), count)


class _Writer:
    def __init__(self, chance):
        self.chance = chance
        self.structs = []

    def type(self, depth):
        chance = self.chance
        scalar, count = chance.choice(list(VECTOR_PREFIXES)), chance.randint(2, 4)
        match chance.randrange(6 if depth else 3):
            case 0:
                return Type(scalar)
            case 1:
                return _vector(scalar, count)
            case 2:
                rows = chance.randint(2, 4)
                return Type(f"mat{count}x{rows}", _vector("float", rows), count)
            case 3 | 4:
                element, count = self.type(depth - 1), chance.randint(1, 3)
                base, bracket, sizes = element.name.partition("[")
                return Type(f"{base}[{count}]{bracket}{sizes}", element, count)
        members = tuple(self.type(depth - 1) for _ in range(chance.randint(1, 3)))
        fields = " ".join(f"{each.name} m{at};" for at, each in enumerate(members))
        self.structs.append(f"struct S{len(self.structs)} {{ {fields} }};")
        return Type(f"S{len(self.structs) - 1}", members=members)

    def block(self, binding, members):
        """The last member of binding 2 is a runtime array, if it is an array."""
        chance = self.chance
        packing = chance.choice(PACKINGS) if binding else "std140"
        fields = []
        for at, member in enumerate(members):
            qualifiers = [chance.choice(["row_major", "column_major"])]
            if packing != "scalar" and chance.random() < 0.15:
                qualifiers.append(f"align = {chance.choice([16, 32, 64])}")
            name = member.name
            if binding == 2 and at == len(members) - 1:
                name = name.replace(f"[{member.count}]", "[]", 1)
            fields.append(f"    layout({', '.join(qualifiers)}) {name} m{at};")
        kind = "buffer" if binding else "uniform"
        head = f"layout({packing}, binding = {binding}) {kind} B{binding} {{"
        return "\n".join([head, *fields, f"}} b{binding};"])

    def index(self, count):
        value = self.chance.randrange(count)
        return self.chance.choice([f"[{value}]", f"[zero + {value}]"])

    def copy(self, members):
        """Copy a member or any part of it, with other indices at the source."""
        chance = self.chance
        at = chance.randrange(len(members))
        part, to, source = members[at], f".m{at}", f".m{at}"
        may_be_unsized = at == len(members) - 1 and "[" in part.name
        while (part.members or part.element) and (may_be_unsized or chance.random() < 0.6):
            may_be_unsized = False
            if part.members:
                at = chance.randrange(len(part.members))
                part, to, source = part.members[at], f"{to}.m{at}", f"{source}.m{at}"
            else:
                to, source = to + self.index(part.count), source + self.index(part.count)
                part = part.element
        to, source = f"b{chance.randint(1, 2)}{to}", f"b{chance.randint(0, 2)}{source}"
        if chance.random() < 0.3:
            return f"    {{ {part.name} held = {source}; {to} = held; }}"
        return f"    {to} = {source};"

    def shader(self):
        members = [self.type(3) for _ in range(self.chance.randint(1, 5))]
        lines = ["#version 450", "#extension GL_EXT_scalar_block_layout : require", *self.structs]
        lines += [self.block(binding, members) for binding in range(3)]
        lines += ["void main() {", "    int zero = int(gl_GlobalInvocationID.x);"]
        lines += [self.copy(members) for _ in range(8)]
        return "\n".join([*lines, "}", ""])
