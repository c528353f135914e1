"""Outside programs that judge spirula's output, and the folder of other projects' inputs.

Nothing in this package imports spirula or pytest, so scripts use it as well as tests.
"""

import os
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]


class Missing(Exception):
    """A referee or an input is not on this machine. Tests skip on it, and fail in CI."""


def shared(*parts):
    """Return a path in the shared folder, which holds the corpora."""
    path = Path(os.environ.get("SPIRULA_SHARED") or CHECKOUT.parent / "shared").joinpath(*parts)
    if not path.exists():
        raise Missing(f"{path} is absent; set SPIRULA_SHARED to the folder that holds corpus/")
    return path
