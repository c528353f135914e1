"""Translation that insists on valid output with no builtin left as a call."""

import re

import pytest

import spirula
from referees import opencl, tools
from referees.launch import compare


def _lower(ir, extensions=(), imports=()):
    result = spirula.translate(ir, to="opencl", check=True, extensions=extensions)
    if re.search("OpCapability (Int64Atomics|ImageMipmap)", result.text):
        tools.spirv_val(
            result.data
        )  # Its OpenCL rules do not know the extensions that allow these.
    else:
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

    def check(source, launch):
        expected = opencl.run(source, launch, ["-cl-std=CL3.0"])
        builds = [(14, "-O1"), (22, "-O2")] + [(19, "-O0"), (19, "-O2"), (22, "-O0")] * long_run
        for version, level in builds:
            # clang 14 leaves out some of OpenCL 3's optional features.
            standard = "-cl-std=CL2.0" if version == 14 else "-cl-std=CL3.0"
            module = _lower(tools.clang(version, source, [level, standard])).data
            if long_run or version == 22:
                compare(opencl.run(module, launch), expected, launch.tolerance)

    return check
