"""Drawing an input, with its faults marked, and perhaps its translation beside it."""

from __future__ import annotations

from spirula.drawing.dot import to_dot
from spirula.drawing.layout import MAX_BLOCKS, to_svg
from spirula.drawing.page import to_page
from spirula.drawing.picture import Picture, function_name
from spirula.input import formats
from spirula.input.source import Source
from spirula.ir.module import Function
from spirula.options import Options
from spirula.routes.check import read_and_check
from spirula.routes.dispatch import run_route


def view(name: str, data: bytes, form: str, function: str | None, target: str, lcssa: bool) -> str:
    """`form` is "html", "svg" or "dot". `target` is empty for no translation."""
    source, format = formats.identify(name, data)
    pictures = _pictures(source, format, "i", lcssa)
    if function is not None and function not in [picture.name for picture in pictures]:
        names = ", ".join([picture.name for picture in pictures]) or "none"
        raise source.unsupported(0, f"there is no function '{function}'", f"it has: {names}")
    rows = [[("input" if target else "", picture)] for picture in pictures]
    text = _add_translation(rows, source, target, lcssa) if target else ""
    rows = [row for row in rows if function in (None, row[0][1].name)]
    if form == "html":
        return to_page(name, rows, target, text)
    if text:
        message = f"the target '{target}' is text, which only a page can show"
        raise source.unsupported(0, message, "write an .html file")
    titled = [
        (f"{picture.name} ({caption})" if caption else picture.name, picture)
        for row in rows
        for caption, picture in row
    ]
    if form == "dot":
        return to_dot(titled)
    if sum([len(picture.function.blocks) for _, picture in titled]) > MAX_BLOCKS:
        help = "pick one function with --function, or write an .html or a .dot file"
        raise source.unsupported(0, f"more than {MAX_BLOCKS} blocks are too many to draw", help)
    return to_svg(source, to_dot(titled))


def _pictures(source: Source, format: int, side: str, lcssa: bool) -> list[Picture]:
    module, faults = read_and_check(source, format, lcssa)
    pictures: dict[Function, Picture] = {}
    for number, function in enumerate(module.functions):
        if function.blocks:
            name = function_name(module, function)
            pictures[function] = Picture(module, function, name, f"{side}{number}")
    for fault in faults:
        pictures[fault.function].mark_fault(fault)
    return list(pictures.values())


def _add_translation(
    rows: list[list[tuple[str, Picture]]], source: Source, target: str, lcssa: bool
) -> str:
    """Put each translated function in its row. A translation that has no graph comes back."""
    output, diagnostics, _, _ = run_route(source.name, source.data, target, Options())
    if isinstance(output, str) and target != "llvm":
        return output
    data = output.encode("utf-8", "surrogateescape") if isinstance(output, str) else output
    pictures = _pictures(*formats.identify(source.name, data), "o", lcssa)
    by_name = {picture.name: picture for picture in reversed(pictures)}
    for note in diagnostics:
        picture = by_name.get(f"{note.function}.body") or by_name.get(note.function)
        if picture is not None:
            picture.mark_note(note)
    row_of = {row[0][1].name: row for row in rows}
    for picture in pictures:
        row = row_of.get(picture.name.removesuffix(".body"))
        if row is None:
            rows.append([(target, picture)])
        else:
            row.append((target, picture))
    return ""
