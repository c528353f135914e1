"""Pictures in Graphviz's DOT language."""

from __future__ import annotations

from spirula.drawing.picture import Picture
from spirula.drawing.regions import Region
from spirula.errors import printable
from spirula.grammar import op
from spirula.ir.graph import Block
from spirula.ir.printer import block_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

FAULT: Final = "#c62828"
CHANGED: Final = "#2e7d32"
BACK_EDGE: Final = "#1565c0"
MERGE: Final = "#8d6e63"
CONTINUE: Final = "#8e24aa"
# The fill and the border of each kind of region.
REGION_COLOURS: Final = {
    "loop": ("#e3f0fc", "#90b8e0"),
    "continue": ("#f3e7f7", "#c9a3d6"),
    "selection": ("#fdf6e0", "#dfc981"),
    "switch": ("#fde9d9", "#e5b088"),
}
_LABEL_WIDTH: Final = 40
_PREAMBLE: Final = """\
digraph {
graph [fontname="Helvetica", fontsize=10, labeljust=l, nodesep=0.3, ranksep=0.32, newrank=true];
node [fontname="Helvetica", fontsize=11, shape=box, style="filled,rounded", fillcolor=white, \
color="#455a64", height=0.3, margin="0.12,0.04"];
edge [fontname="Helvetica", fontsize=9, color="#455a64", arrowsize=0.7];"""


def to_dot(pictures: list[tuple[str, Picture]]) -> str:
    """One graph of all the pictures, each under its title if it has one."""
    lines = [_PREAMBLE]
    for title, picture in pictures:
        if title:
            lines.append(f"subgraph cluster_{picture.key} {{")
            lines.append(f'label={_quoted(title)}; fontsize=13; color="#cfd8dc";')
        _add_region(lines, picture, picture.regions)
        if title:
            lines.append("}")
        for block in picture.function.blocks:
            _add_edges(lines, picture, block)
    return "\n".join([*lines, "}", ""])


def _add_region(lines: list[str], picture: Picture, region: Region) -> None:
    lines.extend([_node(picture, block) for block in region.blocks])
    for child in region.children:
        fill, border = REGION_COLOURS[child.kind]
        lines.append(f"subgraph cluster_{picture.id_of(child.header)}_{child.kind} {{")
        lines.append(f'label="{child.kind}"; fontsize=10; fontcolor="#607080"; margin=7;')
        lines.append(f'style="filled,rounded"; fillcolor="{fill}"; color="{border}"; penwidth=2;')
        _add_region(lines, picture, child)
        lines.append("}")


def _node(picture: Picture, block: Block) -> str:
    faults, reasons = picture.faults.get(block, []), picture.reasons.get(block, [])
    label = [block_name(block), *dict.fromkeys([fault.rule for fault in faults])]
    label += [reason.split()[0] for reason in reasons]
    tooltip = [fault.message for fault in faults] + reasons or label
    label = [
        line if len(line) <= _LABEL_WIDTH else line[: _LABEL_WIDTH - 1] + "…" for line in label
    ]
    kinds = "block" + " fault" * bool(faults) + " changed" * bool(reasons)
    attributes = f'id={picture.id_of(block)}, class="{kinds}"'
    attributes += f", label={_quoted(*label)}, tooltip={_quoted(*tooltip)}"
    if faults or reasons:
        colour, fill = (FAULT, "#ffebee") if faults else (CHANGED, "#e0f4e1")
        attributes += f', color="{colour}", fontcolor="{colour}", fillcolor="{fill}", penwidth=2'
    elif not picture.dominators.is_reachable(block.index):
        attributes += ', color="#b0bec5", fontcolor="#78909c", style="filled,rounded,dashed"'
    return f"{picture.id_of(block)} [{attributes}];"


def _add_edges(lines: list[str], picture: Picture, block: Block) -> None:
    for target, label in _labelled_targets(block).items():
        attributes = [f"label={_quoted(f' {label}')}"] if label else []
        is_back = picture.dominators.dominates(target.index, block.index)
        colour = BACK_EDGE if is_back else ""
        lines.append(
            _edge(picture, block, target, "back" if is_back else "flow", colour, attributes)
        )
    merge = block.merge
    if merge is not None:
        lines.append(_edge(picture, block, merge.block, "merge", MERGE, ["style=dashed"]))
        if merge.continue_target is not None and merge.continue_target is not block:
            dotted = ["style=dotted", "weight=0"]
            lines.append(_edge(picture, block, merge.continue_target, "continue", CONTINUE, dotted))


def _edge(
    picture: Picture, source: Block, target: Block, kind: str, colour: str, attributes: list[str]
) -> str:
    if (source, target) in picture.faulty_edges:
        colour = FAULT
        attributes.append("penwidth=2")
    if colour:
        attributes.append(f'color="{colour}"')
    if kind in ("merge", "continue"):
        attributes.append("arrowhead=empty")
    elif kind == "back" and source is not target:
        # Drawn against its direction, it keeps the header above the latch.
        source, target = target, source
        attributes.append("dir=back")
        if target in source.targets:  # It would lie on top of the edge that goes there.
            attributes += ["tailport=w", "headport=w"]
    ends = f"{picture.id_of(source)} -> {picture.id_of(target)}"
    return (
        f'{ends} [class="{kind}", tooltip="{kind}"{"".join([", " + each for each in attributes])}];'
    )


def _labelled_targets(block: Block) -> dict[Block, str]:
    branch = block.terminator
    labels = ["T", "F"] if branch.op == op.BranchConditional else [""]
    if branch.op == op.Switch:
        labels = ["default", *[str(case) for case in branch.literals]]
    by_target: dict[Block, list[str]] = {}
    for target, label in zip(block.targets, labels, strict=False):
        by_target.setdefault(target, []).append(label)
    return {
        target: ", ".join(labels[:4] + ["…"] * (len(labels) > 4))
        for target, labels in by_target.items()
    }


def _quoted(*lines: str) -> str:
    """Graphviz expands backslash escapes and HTML entities even inside quotes."""
    escaped = [
        printable(line).replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")
        for line in lines
    ]
    return '"' + "\\n".join(escaped) + '"'
