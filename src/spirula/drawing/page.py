"""One self-contained HTML page of pictures."""

from __future__ import annotations

from html import escape

from spirula.drawing import dot
from spirula.drawing.layout import MAX_BLOCKS, to_svg
from spirula.drawing.picture import Picture
from spirula.errors import printable
from spirula.ir.graph import Block
from spirula.ir.printer import block_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_POLICY: Final = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'"
_STYLE: Final = f"""
body {{ margin: 0; font: 14px/1.45 system-ui, sans-serif; color: #263238; background: #fff;
  display: grid; grid-template: auto 1fr / 1fr minmax(300px, 30%); height: 100vh; }}
header {{ grid-column: 1 / 3; padding: 8px 16px; border-bottom: 1px solid #cfd8dc; }}
h1 {{ font-size: 16px; margin: 0 16px 0 0; display: inline; }}
h2 {{ font-size: 15px; margin: 14px 0 4px; overflow-wrap: anywhere; }}
h3 {{ font-size: 13px; margin: 4px 0; color: #607080; }}
main, aside {{ overflow: auto; padding: 0 16px 16px; }}
aside {{ border-left: 1px solid #cfd8dc; background: #fafbfc; }}
pre {{ font-size: 12px; white-space: pre-wrap; overflow-wrap: anywhere; }}
ul {{ margin: 4px 0; padding-left: 18px; }}
.sides {{ display: flex; gap: 32px; align-items: flex-start; }}
.fit .sides > div {{ min-width: 0; }}
.fit svg {{ max-width: 100%; height: auto; }}
.key {{ margin-right: 10px; padding: 0 5px; white-space: nowrap; font-size: 12px; }}
.block, [data-block] {{ cursor: pointer; }}
.block.chosen path {{ stroke: #ff8f00; stroke-width: 3; }}
.error {{ color: {dot.FAULT}; }}
.reason {{ color: {dot.CHANGED}; }}
"""
_SCRIPT: Final = """
document.addEventListener("click", ({ target }) => {
  const link = target.closest("[data-block]");
  const block = link ? document.getElementById(link.dataset.block) : target.closest(".block");
  if (!block) return;
  document.querySelector(".chosen")?.classList.remove("chosen");
  block.classList.add("chosen");
  const details = document.getElementById(block.id + "-details").content;
  document.querySelector("aside").replaceChildren(details.cloneNode(true));
  const isTiny = block.getBoundingClientRect().height < 14;
  if (isTiny) document.getElementById("fit").click();
  if (link || isTiny) block.scrollIntoView({ block: "center", inline: "center" });
});
document.getElementById("fit").addEventListener("change", ({ target }) => {
  document.body.classList.toggle("fit", target.checked);
});
"""


def to_page(title: str, rows: list[list[tuple[str, Picture]]], target: str, text: str) -> str:
    """Each row has one function's pictures, under captions. `text` is a translation to `target`."""
    sections = "".join([_section(row) for row in rows]) or "<p>No function has a body.</p>"
    if text:
        beside = f"<div><h2>{_text(target)}</h2><pre>{escape(text)}</pre></div>"
        sections = f'<div class="sides"><div>{sections}</div>{beside}</div>'
    return (
        f'<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">\n'
        f"<title>{_text(title)}</title>\n<style>{_STYLE}</style>\n"
        f'<body class="fit">\n<header><h1>{_text(title)}</h1>{_legend()}'
        f'<label><input type="checkbox" id="fit" checked> fit width</label></header>\n'
        f"<main>{sections}</main>\n<aside><p>Click a block to see its instructions.</p></aside>\n"
        f"<script>{_SCRIPT}</script>\n</body>\n</html>\n"
    )


def _legend() -> str:
    keys = [
        (kind, f"background: {fill}; border: 1px solid {border}")
        for kind, (fill, border) in dot.REGION_COLOURS.items()
    ]
    keys += [
        ("back edge", f"border-bottom: 2px solid {dot.BACK_EDGE}"),
        ("merge", f"border-bottom: 2px dashed {dot.MERGE}"),
        ("continue target", f"border-bottom: 2px dotted {dot.CONTINUE}"),
        ("fault", f"border: 2px solid {dot.FAULT}"),
        ("added or moved", f"border: 2px solid {dot.CHANGED}"),
    ]
    return " ".join([f'<span class="key" style="{style}">{name}</span>' for name, style in keys])


def _section(row: list[tuple[str, Picture]]) -> str:
    remarks = "".join(
        [
            f'<li data-block="{picture.id_of(block)}">{remark}</li>'
            for _, picture in row
            for block in picture.function.blocks
            for remark in _remarks(picture, block)
        ]
    )
    sides = "".join([_side(caption, picture) for caption, picture in row])
    heading = f"<h2>{_text(row[0][1].name)}</h2>"
    return f'<section>{heading}<ul>{remarks}</ul><div class="sides">{sides}</div></section>\n'


def _side(caption: str, picture: Picture) -> str:
    blocks = picture.function.blocks
    if len(blocks) > MAX_BLOCKS:
        return f"<div>{len(blocks)} blocks are too many to draw; a .dot file holds them all.</div>"
    svg = to_svg(picture.module.source, dot.to_dot([("", picture)]))
    details = "".join([_details(picture, block) for block in blocks])
    return f"<div><h3>{_text(caption)}</h3>{svg}{details}</div>"


def _details(picture: Picture, block: Block) -> str:
    remarks = "".join([f"<p>{remark}</p>" for remark in _remarks(picture, block)])
    heading = f"<h2>{_text(block_name(block))}</h2>"
    listing = f"<pre>{escape(picture.listing(block))}</pre>"
    return f'<template id="{picture.id_of(block)}-details">{heading}{remarks}{listing}</template>'


def _remarks(picture: Picture, block: Block) -> list[str]:
    faults = [
        f'<span class="error">{_text(fault.message)} [{fault.rule}]</span>: {_text(fault.help)}'
        for fault in picture.faults.get(block, [])
    ]
    reasons = picture.reasons.get(block, [])
    return faults + [f'<span class="reason">{_text(reason)}</span>' for reason in reasons]


def _text(line: str) -> str:
    return escape(printable(line))
