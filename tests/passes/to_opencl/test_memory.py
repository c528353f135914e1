"""Pointee types, variables, initializers and entry points."""

import pytest

import spirula
from snippets import kernel, run, valid


def test_consistent_pointers_need_no_cast():
    before = """
      define internal spir_func ptr addrspace(1) @after(ptr addrspace(1) %at) {
        %next = getelementptr float, ptr addrspace(1) %at, i32 1
        ret ptr addrspace(1) %next
      }
    """
    body = """
      %slot = alloca ptr addrspace(1)
      store ptr addrspace(1) %data, ptr %slot
      %first = load ptr addrspace(1), ptr %slot
      br label %again
    again:
      %at = phi ptr addrspace(1) [ %first, %entry ], [ %next, %again ]
      %next = call spir_func ptr addrspace(1) @after(ptr addrspace(1) %at)
      %anywhere = addrspacecast ptr addrspace(1) %next to ptr addrspace(4)
      %x = load float, ptr addrspace(4) %anywhere
      %more = fcmp olt float %x, 1.0
      br i1 %more, label %again, label %done
    done:
    """
    assert "OpBitcast" not in valid(kernel(body, before)).text


def test_a_linked_function_has_one_type_in_every_module():
    definition = """
      define spir_func void @clear(ptr addrspace(1) %at) {
        store i64 0, ptr addrspace(1) %at
        ret void
      }
    """
    call = "call spir_func void @clear(ptr addrspace(1) %data)"
    from_definition = valid(kernel(call, definition)).text
    from_declaration = valid(kernel(call, "declare spir_func void @clear(ptr addrspace(1))")).text
    for text in (from_definition, from_declaration):
        parameters = [line for line in text.splitlines() if "OpFunctionParameter" in line]
        assert len({line.split()[-1] for line in parameters}) == 1


@pytest.mark.executes
def test_pointers_of_different_types_meet():
    body = """
      %word = alloca i32
      %pair = alloca { i16, ptr }
      store i32 77, ptr %word
      %link = getelementptr { i16, ptr }, ptr %pair, i32 0, i32 1
      store ptr %word, ptr %link
      store ptr %link, ptr %pair
      %flag = load i1, ptr addrspace(1) %data
      %loaded = load ptr, ptr %link
      %chosen = select i1 %flag, ptr %loaded, ptr %pair
      %either = select i1 %flag, ptr %chosen, ptr null
      %x = load i32, ptr %either
      store i32 %x, ptr addrspace(1) %data
    """
    assert run(kernel(body), [1]) == [77]


@pytest.mark.executes
def test_addresses_in_initializers():
    before = """
      @links = addrspace(2) constant [2 x ptr addrspace(2)] [ptr addrspace(2) @numbers,
          ptr addrspace(2) getelementptr (i8, ptr addrspace(2) @numbers, i64 8)]
      @numbers = addrspace(2) constant [3 x i32] [i32 10, i32 20, i32 30]
    """
    body = """
      %which = load i32, ptr addrspace(1) %data
      %link = getelementptr [2 x ptr addrspace(2)], ptr addrspace(2) @links, i32 0, i32 %which
      %number = load ptr addrspace(2), ptr addrspace(2) %link
      %x = load i32, ptr addrspace(2) %number
      %y = load i32, ptr addrspace(2) getelementptr (i32, ptr addrspace(2) @numbers, i64 1)
      %sum = add i32 %x, %y
      store i32 %sum, ptr addrspace(1) %data
    """
    assert run(kernel(body, before), [1]) == [50]


def test_an_initializer_that_holds_its_own_address_is_refused():
    with pytest.raises(spirula.Unsupported, match="'ring' leads back to its own address"):
        spirula.translate(kernel("", "@ring = addrspace(1) global ptr addrspace(1) @ring"))


@pytest.mark.executes
@pytest.mark.parametrize("pointer", ["@table", "%mixed"])
def test_a_table_in_the_private_address_space(pointer):
    choice = "%other = alloca i32\n%mixed = select i1 true, ptr @table, ptr %other"
    body = f"""
      {choice if pointer == "%mixed" else ""}
      %which = load i32, ptr addrspace(1) %data
      %entry.at = getelementptr i32, ptr {pointer}, i32 %which
      %x = load i32, ptr %entry.at
      store i32 %x, ptr addrspace(1) %data
    """
    before = "@table = private constant [3 x i32] [i32 10, i32 20, i32 30]"
    assert run(kernel(body, before), [2]) == [30]


LOOP_WITH_ALLOCA = """
      br label %again
    again:
      %older = phi ptr [ null, %entry ], [ {carried}, %again ]
      %fresh = alloca i1
      %more = load i1, ptr %fresh
      br i1 %more, label %again, label %done
    done:
"""


def test_an_alloca_in_a_loop_moves_to_the_entry_block():
    text = valid(kernel(LOOP_WITH_ALLOCA.format(carried="null"))).text
    assert text.index("OpVariable") < text.index("OpBranch")


def test_an_alloca_that_outlives_its_iteration_is_refused():
    with pytest.raises(spirula.Unsupported, match="may outlive the iteration"):
        spirula.translate(kernel(LOOP_WITH_ALLOCA.format(carried="%fresh")))


@pytest.mark.executes
def test_a_kernel_calls_a_kernel():
    before = """
      define spir_kernel void @inner(ptr addrspace(1) %at) {
        store i32 5, ptr addrspace(1) %at
        ret void
      }
    """
    text = kernel("call spir_func void @inner(ptr addrspace(1) %data)", before)
    assert run(text, [0]) == [5]
    assert valid(text).text.count("OpEntryPoint") == 2
    assert valid(text, entry="inner").text.count("OpEntryPoint") == 1
