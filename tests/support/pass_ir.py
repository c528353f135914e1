"""The printed IR around one pass of a real translation."""

import contextlib
import io
import re

from spirula import Error
from spirula.options import make_options
from spirula.routes.dispatch import run_route
from spirula.routes.watch import Watch


def printed_passes(source, to, **options):
    """The name of each pass that ran, "read" first, with the IR after it. All are verified.

    `source` is text or bytes, and `options` are those of `spirula.translate`.
    """
    return watched(source, to, **options)[0]


def around(name, source, to, *, occurrence=0, **options):
    """The IR before and after the pass `name`. It does not matter if a later pass refuses."""
    printed, said = watched(source, to, **options)
    positions = [at for at, (each, _) in enumerate(printed) if each == name]
    ran = ", ".join(each for each, _ in printed)
    assert occurrence < len(positions), f"{name} did not run, only: {ran}\n{said}"
    return printed[positions[occurrence] - 1][1], printed[positions[occurrence]][1]


def watched(source, to, preserve_auxdata=False, **settings):
    """The printed passes, and the diagnostics of the translation or of its refusal."""
    data = source.encode() if isinstance(source, str) else source
    options = make_options(**settings)
    options.preserve_auxdata = preserve_auxdata
    stream, watch = io.StringIO(), Watch(["all"], False, True)
    with contextlib.redirect_stderr(stream):
        try:
            said = run_route("<input>", data, to, options, watch)[1]
        except Error as error:
            said = error.diagnostics
    parts = re.split(r"^; after (\w+)\n", stream.getvalue(), flags=re.MULTILINE)
    texts = [text.strip("\n") + "\n" for text in parts[2::2]]
    return list(zip(parts[1::2], texts, strict=True)), said
