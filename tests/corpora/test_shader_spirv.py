"""The score on the corpus of shaders."""

import pytest

from corpora import score


@pytest.mark.executes
def test_all_that_tint_takes_are_accepted_and_the_rest_accepted_or_refused():
    entries = score("shader-spirv")
    assert sum(entry.counts for entry in entries) == 1199
    assert [entry for entry in entries if entry.counts and entry.outcome != "valid"] == []
    assert [entry for entry in entries if entry.outcome not in ("valid", "refused")] == []
