"""What real programs do that the realistic kernels do not, and IR that is not optimized."""

import numpy as np
import pytest

import spirula
from hosts import cuda_host
from referees.launch import Buffer, Local

SOURCE = """
#include <cooperative_groups.h>
__global__ void tickets(int *x, int *next) {
  if (threadIdx.x % 3) return;
  auto together = cooperative_groups::coalesced_threads();
  int first;  // The others pass it unset.
  if (together.thread_rank() == 0) first = atomicAdd(next, together.size());
  x[together.shfl(first, 0) + together.thread_rank()] = threadIdx.x;
}

__device__ void last_warp(volatile int *sums, int t) {
  sums[t] += sums[t + 32], sums[t] += sums[t + 16], sums[t] += sums[t + 8];
  sums[t] += sums[t + 4], sums[t] += sums[t + 2], sums[t] += sums[t + 1];
}
__global__ void lockstep(int *x) {
  extern __shared__ int sums[];
  sums[threadIdx.x] = x[threadIdx.x];
  __syncthreads();
  if (threadIdx.x < 32) last_warp(sums, threadIdx.x);
  if (threadIdx.x == 0) *x = sums[0];
}

struct Span { int *start; int count; };
__device__ __noinline__ int last(Span span) {
  if (span.count == 3) asm volatile("exit;");
  return span.start[--span.count];
}
__global__ void spans(int *x) {
  int own[2] = {7, 8};
  Span span = {threadIdx.x == 1 ? own : x + 4, (int)threadIdx.x + 1};
  x[threadIdx.x] = last(span) * 10 + span.count;
}
"""
pytestmark = pytest.mark.executes


def test_a_warp_keeps_in_step_through_volatile_memory(some_runtime):
    x = np.arange(64, dtype="i4") ** 2
    launch = cuda_host.launch("lockstep", 1, 64, Buffer(x), Local(256))
    assert cuda_host.run(SOURCE, launch, some_runtime)[0][0] == x.sum()


@pytest.mark.parametrize(("clang", "level"), [(22, "-O2"), (19, "-O0")])
def test_generic_pointers_in_a_struct_by_value_and_an_exit(clang, level, some_runtime):
    launch = cuda_host.launch("spans", 1, 4, Buffer(np.arange(8, dtype="i4")))
    got = cuda_host.run(SOURCE, launch, some_runtime, clang=clang, clang_flags=(level,))[0]
    assert got[:4].tolist() == [41, 82, 2, 74]


def test_coalesced_threads_share_one_atomic(some_runtime):
    launch = cuda_host.launch("tickets", 1, 64, *[Buffer(np.zeros(n, "i4")) for n in (22, 1)])
    assert sorted(cuda_host.run(SOURCE, launch, some_runtime)[0]) == list(range(0, 64, 3))


LINKS = """
struct Node { Node *next; int *note; };
__device__ int *kept;
__global__ void k(Node *a, Node *b, int *out, int is_first) {
  if (is_first) STORE; else FOLLOW;
}
"""


@pytest.mark.parametrize("level", ["-O0", "-O2"])
@pytest.mark.parametrize(
    ("store", "follow", "is_safe"),
    [
        ("a->next = a + 1", "*out = a->next->next == a", True),
        ("a->next = b", "a->next->note = 0", False),
        ("a->note = out", "*(int *)((size_t)a->note + 4) = 1", False),
        ("kept = out", "*kept = 1", False),
    ],
)
def test_a_pointer_that_outlives_its_launch_needs_consent(store, follow, is_safe, level):
    source = LINKS.replace("STORE", store).replace("FOLLOW", follow)
    result = cuda_host.translate(source, "dawn", accept=["stored-pointers"], clang_flags=(level,))
    assert [each.loss for each in result.warnings] == ["stored-pointers"] * (not is_safe)


@pytest.mark.parametrize("entry", ["by_variable", "by_buffer"])
def test_a_kernel_alone_does_not_follow_what_another_has_stored(entry):
    source = """
        struct Node { Node *next; int key; };
        __device__ Node first, *saved = &first;
        __global__ void keep(Node *n, Node *other) { saved = n, n->next = other; }
        __global__ void by_variable() { saved->key = 1; }
        __global__ void by_buffer(Node *n) { n[1].next = n, n->next->key = 1; }"""
    with pytest.raises(spirula.Unsupported, match="follows a pointer"):
        cuda_host.translate(source, "dawn", entry)
