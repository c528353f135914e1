"""Translation that insists on valid output with no builtin left as a call."""

import re

import pytest

import spirula
from referees import opencl, tools
from referees.launch import compare


def _lower(ir, extensions=(), imports=()):
    result = spirula.translate(ir, to="opencl", extensions=extensions)
    tools.spirv_val_opencl(result.data)
    # A driver would link a call that was left, and the run would prove nothing.
    left = re.findall(r'LinkageAttributes "(?!__spirv_BuiltIn)(.*)" Import', result.text)
    assert sorted(left) == sorted(imports)
    return result


@pytest.fixture(scope="session")
def lower():
    return _lower


@pytest.fixture(scope="session")
def agrees_with_source(long_run):
    """Check that OpenCL C gives on PoCL what its translation gives. Each clang's is validated."""

    def check(source, launch, standard="-cl-std=CL3.0", flags=()):
        expected = opencl.run(source, launch, [standard])
        builds = [(14, "-O1"), (22, "-O2")] + [(19, "-O0"), (19, "-O2"), (22, "-O0")] * long_run
        for version, level in builds:
            module = _lower(tools.clang(version, source, [level, standard, *flags])).data
            if long_run or version == 22:
                compare(opencl.run(module, launch), expected, launch.tolerance)

    return check
