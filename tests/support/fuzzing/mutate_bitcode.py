"""Changes to the records of LLVM bitcode.

The stream is taken apart into blocks and the bits of their entries. A changed record is written
with no abbreviation, and the blocks around it get their new lengths.
"""

from dataclasses import dataclass, field

NUMBERS = [0, 1, 2, 3, 4, 5, 7, 8, 16, 32, 33, 64, 255, 1000, 65536]
NUMBERS += [2**20, 2**31, 2**32 - 1, 2**32, 2**40, 2**63, 2**64 - 1]
END, ENTER, DEFINE, PLAIN = range(4)
LITERAL, FIXED, VBR, ARRAY, CHAR6, BLOB = range(6)
CHARACTERS = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._"
BLOCK_INFO, MODULE, SYMBOL_NAMES = 0, 8, 14
# How often the records of a block are chosen: constants, bodies, metadata and types.
WEIGHTS = {MODULE: 8, 11: 8, 12: 16, 15: 3, 17: 8, 9: 2, 10: 2, 16: 4}
# The module's record of where its symbol names are. Both are left out, as a change would move them.
NAMES_OFFSET = 13


@dataclass
class Block:
    id: int
    width: int
    entries: list = field(default_factory=list)


@dataclass
class Entry:
    """A record with its `values`, the code first, or else the definition of an abbreviation."""

    bits: int
    size: int
    values: list | None = None
    blob: bytes | None = None


class Bits:
    def __init__(self, bits=0):
        self.bits = bits
        self.at = 0

    def take(self, width):
        self.at += width
        return self.bits >> (self.at - width) & ((1 << width) - 1)

    def take_vbr(self, width):
        value = shift = 0
        more = True
        while more:
            more, chunk = divmod(self.take(width), 1 << (width - 1))
            value |= chunk << shift
            shift += width - 1
        return value

    def put(self, value, width):
        self.bits |= value << self.at
        self.at += width

    def put_vbr(self, value, width):
        while value >> (width - 1):
            self.put(value & ((1 << (width - 1)) - 1) | 1 << (width - 1), width)
            value >>= width - 1
        self.put(value, width)

    def align(self):
        self.at += -self.at % 32


class Parser:
    def __init__(self, data):
        self.stream = Bits(int.from_bytes(data, "little"))
        self.stream.at = 32
        self.shared = {}
        self.top = Block(-1, 2)
        while self.stream.take(2) == ENTER:
            self.top.entries.append(self._block())

    def _block(self):
        stream = self.stream
        block = Block(stream.take_vbr(8), stream.take_vbr(4))
        stream.align()
        stream.take(32)
        abbreviations = list(self.shared.get(block.id, []))
        while True:
            start = stream.at
            kind = stream.take(block.width)
            values = blob = None
            if kind == END:
                stream.align()
                return block
            if kind == ENTER:
                inner = self._block()
                if (block.id, inner.id) != (MODULE, SYMBOL_NAMES):
                    block.entries.append(inner)
                continue
            if kind == DEFINE:
                abbreviations.append(self._abbreviation())
            elif kind == PLAIN:
                values = [stream.take_vbr(6)]
                values += [stream.take_vbr(6) for _ in range(stream.take_vbr(6))]
                if block.id == BLOCK_INFO and values[0] == 1:
                    abbreviations = self.shared.setdefault(values[1], [])
            else:
                values, blob = self._record(abbreviations[kind - 4])
            end = stream.at - (0 if blob is None else 8 * (len(blob) + -len(blob) % 4))
            size = (self.blob_header_end if blob is not None else end) - start
            if not (block.id == MODULE and values and values[0] == NAMES_OFFSET):
                bits = stream.bits >> start & ((1 << size) - 1)
                block.entries.append(Entry(bits, size, values, blob))

    def _abbreviation(self):
        stream, fields = self.stream, []
        for _ in range(stream.take_vbr(5)):
            if stream.take(1):
                fields.append((LITERAL, stream.take_vbr(8)))
            else:
                kind = stream.take(3)
                fields.append((kind, stream.take_vbr(5) if kind in (FIXED, VBR) else 0))
        return fields

    def _record(self, fields):
        stream, values = self.stream, []
        for kind, width in fields:
            if kind == ARRAY:
                return values + [self._scalar(*fields[-1]) for _ in range(stream.take_vbr(6))], None
            if kind == BLOB:
                size = stream.take_vbr(6)
                self.blob_header_end = stream.at
                stream.align()
                blob = stream.take(8 * size).to_bytes(size, "little")
                stream.align()
                return values, blob
            values.append(self._scalar(kind, width))
        return values, None

    def _scalar(self, kind, width):
        if kind == CHAR6:
            return CHARACTERS[self.stream.take(6)]
        if kind == LITERAL or width == 0:
            return width
        return self.stream.take(width) if kind == FIXED else self.stream.take_vbr(width)


class Bitcode:
    @classmethod
    def of_all(cls, inputs):
        modules = [cls(data) for data in inputs]
        foreign = {}
        for module in modules:
            module.foreign = foreign
            for block, at in module.weighted:
                foreign.setdefault(block.id, []).append(block.entries[at].values)
        return modules

    def __init__(self, data):
        self.top = Parser(data).top
        self.weighted = []
        # By the identity of a block: the blocks around it, itself included, and its unchanged bits.
        self.chains = {}
        self.written = {}
        self._index(self.top, ())

    def _index(self, block, chain):
        self.chains[id(block)] = chain = (*chain, id(block))
        for at, entry in enumerate(block.entries):
            if isinstance(entry, Block):
                self._index(entry, chain)
            elif entry.values:
                self.weighted += [(block, at)] * WEIGHTS.get(block.id, entry.blob is not None)
        self.written[id(block)] = self._contents(block, {}, ())

    def mutant(self, dice, changes):
        changed, stale = {}, set()
        for _ in range(changes):
            block, at = dice.choice(self.weighted)
            changed[id(block.entries[at])] = self._changed(block, block.entries[at], dice)
            stale.update(self.chains[id(block)])
        return self.rewritten(changed, stale)

    def rewritten(self, changed, stale):
        """The file, with the entries that `changed` gives for the identity of each old one."""
        out = self._contents(self.top, changed, stale)
        return b"BC\xc0\xde" + out.bits.to_bytes(out.at // 8, "little")

    def _changed(self, block, entry, dice):
        if entry.blob:
            blob = bytearray(entry.blob)
            blob[dice.randrange(len(blob))] = dice.choice([dice.randrange(256), *CHARACTERS])
            return [Entry(entry.bits, entry.size, None, bytes(blob))]
        values = list(entry.values)
        at = dice.randrange(1, len(values)) if len(values) > 1 else 0
        match dice.randrange(20):
            case 0:
                return []
            case 1:
                return [entry, entry]
            case 2:
                values = dice.choice(self.foreign[block.id])
            case 3:
                values[0] = dice.randrange(70)
            case 4:
                del values[max(at, 1) :]
            case 5:
                values.insert(at + 1, dice.choice(NUMBERS[:8]))
            case 6 | 7 | 8 | 9:
                values[at] = dice.choice(NUMBERS)
            case 10 | 11 | 12:
                values[at] ^= 1 << dice.randrange(7)
            case _:
                values[at] = abs(values[at] + dice.choice([-2, -1, 1, 2]))
        return [record(block, values)]

    def _contents(self, block, changed, stale):
        out = Bits()
        for original in block.entries:
            for entry in changed.get(id(original), (original,)):
                if isinstance(entry, Block):
                    out.put(ENTER, block.width)
                    out.put_vbr(entry.id, 8)
                    out.put_vbr(entry.width, 4)
                    out.align()
                    is_stale = id(entry) in stale
                    inner = (
                        self._contents(entry, changed, stale)
                        if is_stale
                        else self.written[id(entry)]
                    )
                    out.put(inner.at // 32, 32)
                    out.put(inner.bits, inner.at)
                    continue
                out.put(entry.bits, entry.size)
                if entry.blob is not None:
                    out.align()
                    out.put(int.from_bytes(entry.blob, "little"), 8 * len(entry.blob))
                    out.align()
        if block is not self.top:
            out.put(END, block.width)
            out.align()
        return out


def record(block, values):
    """An entry of `block` that holds these values, the code first."""
    out = Bits()
    out.put(PLAIN, block.width)
    for value in (values[0], len(values) - 1, *values[1:]):
        out.put_vbr(value, 6)
    return Entry(out.bits, out.at, values)
