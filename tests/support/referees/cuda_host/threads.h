// A launch: the blocks one after another, and the threads of each as fibers. A thread runs until it
// must wait for others, so a missing barrier shows as a difference between the two orders.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct uint3 { unsigned x, y, z; };
struct dim3 : uint3 {
  dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : uint3{x, y, z} {}
};
static uint3 threadIdx, blockIdx;
static dim3 blockDim, gridDim;
constexpr int warpSize = 32;

// Saves this stack's pointer and goes on with another. It is for x86-64's calling convention.
extern "C" void switch_stacks(void **from, void *to);
asm(".text\nswitch_stacks:\n"
    "push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15\n"
    "mov %rsp, (%rdi); mov %rsi, %rsp\n"
    "pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp; ret");

namespace host {
typedef unsigned long long Bits;
enum State { RUNNING, AT_WARP, AT_ACTIVE_MASK, AT_BLOCK, EXITED };
struct Thread {
  State state;
  void *stack;
  // The mask or the line that it waits with, and what it brings to the meeting.
  unsigned key;
  Bits offer;
  // Who met, and what each brought.
  unsigned lanes;
  Bits offers[32];
};
constexpr int STACK_WORDS = 1 << 14;
static Thread threads[1024], *self;
alignas(16) static void *stacks[1024][STACK_WORDS];
alignas(16) static char dynamic_shared[1 << 17];
static void *scheduler, *arguments[64];
static void (*body)();
static unsigned count, ayes, voters;

static unsigned lane() { return (self - threads) % 32; }
static Thread &wait(State state, unsigned key, Bits offer) {
  self->state = state, self->key = key, self->offer = offer;
  switch_stacks(&self->stack, scheduler);
  return *self;
}
[[noreturn]] static void fail(const char *why) { fputs(why, stderr), exit(1); }
static Thread &meet(unsigned mask, Bits offer) {
  if (!(mask >> lane() & 1)) fail("a lane is not in its own mask");
  return wait(AT_WARP, mask, offer);
}
static void start() { body(), wait(EXITED, 0, 0); }

// Lets `first` and those of its warp that wait with it go on, unless a lane of its mask is missing.
static bool release_warp(unsigned first) {
  Thread *warp = threads + first / 32 * 32;
  State state = threads[first].state;
  unsigned key = threads[first].key, lanes = 0;
  for (unsigned at = 0; at < 32 && warp + at < threads + count; at++) {
    if (warp[at].state == state && warp[at].key == key) lanes |= 1u << at;
    else if (state == AT_WARP && key >> at & 1 && warp[at].state != EXITED) return false;
  }
  for (unsigned at = 0; at < 32; at++) {
    if (!(lanes >> at & 1)) continue;
    warp[at].state = RUNNING, warp[at].lanes = lanes;
    for (unsigned other = 0; other < 32; other++) warp[at].offers[other] = warp[other].offer;
  }
  return true;
}

// Whether any thread is left to run.
static bool release() {
  for (State state : (State[]){AT_WARP, AT_ACTIVE_MASK}) {
    bool any = false;
    for (unsigned at = 0; at < count; at++) any |= threads[at].state == state && release_warp(at);
    if (any) return true;
  }
  ayes = voters = 0;
  for (Thread *each = threads; each < threads + count; each++) {
    if (each->state == AT_WARP) fail("a warp waits for a lane that never comes");
    if (each->state == AT_BLOCK) each->state = RUNNING, voters++, ayes += each->offer;
  }
  return voters;
}

static uint3 place(unsigned at, dim3 size) {
  return {at % size.x, at / size.x % size.y, at / size.x / size.y};
}

static void run_block(bool is_backwards) {
  for (unsigned at = 0; at < count; at++) {
    stacks[at][STACK_WORDS - 2] = (void *)start;
    threads[at].state = RUNNING, threads[at].stack = &stacks[at][STACK_WORDS - 8];
  }
  memset(dynamic_shared, 0xcd, sizeof dynamic_shared);
  do {
    for (unsigned turn = 0; turn < count; turn++) {
      self = threads + (is_backwards ? count - 1 - turn : turn);
      threadIdx = place(self - threads, blockDim);
      if (self->state == RUNNING) switch_stacks(&scheduler, self->stack);
    }
  } while (release());
}

// The request comes on the standard input, in the order in which `cuda.py` packs it.
static unsigned number() {
  unsigned word;
  if (!fread(&word, 4, 1, stdin)) fail("the kernel takes more arguments");
  return word;
}
static void fill(void *variable) { fread(variable, 1, number(), stdin); }

static int run_grid(unsigned argument_count) {
  bool is_backwards = number();
  gridDim = {number(), number(), number()}, blockDim = {number(), number(), number()};
  count = blockDim.x * blockDim.y * blockDim.z;
  unsigned sizes[64], blocks = gridDim.x * gridDim.y * gridDim.z;
  for (unsigned at = 0; at < argument_count; at++) {
    sizes[at] = number();
    fread(arguments[at] = aligned_alloc(256, sizes[at] + 256), 1, sizes[at], stdin);
  }
  for (unsigned turn = 0; turn < blocks; turn++) {
    blockIdx = place(is_backwards ? blocks - 1 - turn : turn, gridDim);
    run_block(is_backwards);
  }
  for (unsigned at = 0; at < argument_count; at++) fwrite(arguments[at], 1, sizes[at], stdout);
  return 0;
}

template <class T> struct Argument { static T at(void *bytes) { return *(T *)bytes; } };
template <class T> struct Argument<T *> { static T *at(void *bytes) { return (T *)bytes; } };
template <unsigned...> struct Positions {};
template <class... T, unsigned... At> void call(void (*kernel)(T...), Positions<At...>) {
  kernel(Argument<T>::at(arguments[At])...);
}
template <class... T> int launch(void (*kernel)(T...)) {
  static void (*chosen)(T...);
  chosen = kernel;
  body = [] { call(chosen, Positions<__integer_pack(sizeof...(T))...>()); };
  return run_grid(sizeof...(T));
}

template <class To, class From> To bits(From value) {
  To result = {};
  memcpy(&result, &value, sizeof(To) < sizeof(From) ? sizeof(To) : sizeof(From));
  return result;
}
template <class T> T shuffle(unsigned mask, T value, unsigned source) {
  Thread &met = meet(mask, bits<Bits>(value));
  // CUDA leaves undefined what comes from a lane that is not there.
  return bits<T>(met.lanes >> source & 1 ? met.offers[source] : 0xcdcdcdcdcdcdcdcd);
}
static unsigned alike(const Thread &met, Bits wanted) {
  unsigned lanes = 0;
  for (unsigned at = 0; at < 32; at++) lanes |= (met.offers[at] == wanted) << at;
  return lanes & met.lanes;
}
}  // namespace host

static int __syncthreads_count(int is) { return host::wait(host::AT_BLOCK, 0, !!is), host::ayes; }
static int __syncthreads_and(int is) { return __syncthreads_count(!is) == 0; }
static int __syncthreads_or(int is) { return __syncthreads_count(is) != 0; }
static void __syncthreads() { __syncthreads_count(0); }
static void __syncwarp(unsigned mask = ~0u) { host::meet(mask, 0); }
#define __activemask() (host::wait(host::AT_ACTIVE_MASK, __COUNTER__, 0).lanes)

static unsigned __ballot_sync(unsigned mask, int is) { return alike(host::meet(mask, !!is), 1); }
static int __any_sync(unsigned mask, int is) { return __ballot_sync(mask, is) != 0; }
static int __all_sync(unsigned mask, int is) { return __ballot_sync(mask, !is) == 0; }
template <class T> unsigned __match_any_sync(unsigned mask, T value) {
  return alike(host::meet(mask, host::bits<host::Bits>(value)), host::bits<host::Bits>(value));
}
template <class T> unsigned __match_all_sync(unsigned mask, T value, int *are_all) {
  unsigned lanes = __match_any_sync(mask, value);
  return (*are_all = lanes == host::self->lanes) ? mask : 0;
}
static int __uni_sync(unsigned mask, int is) { return __match_all_sync(mask, !is, &is) != 0; }

template <class T> T __shfl_sync(unsigned mask, T value, unsigned source, unsigned width = 32) {
  return host::shuffle(mask, value, host::lane() / width * width + source % width);
}
template <class T> T __shfl_up_sync(unsigned mask, T value, unsigned n, unsigned width = 32) {
  return host::shuffle(mask, value, host::lane() - (host::lane() % width >= n ? n : 0));
}
template <class T> T __shfl_down_sync(unsigned mask, T value, unsigned n, unsigned width = 32) {
  return host::shuffle(mask, value, host::lane() + (host::lane() % width + n < width ? n : 0));
}
template <class T> T __shfl_xor_sync(unsigned mask, T value, unsigned n, unsigned width = 32) {
  unsigned source = host::lane() ^ n;
  return host::shuffle(mask, value, source / width <= host::lane() / width ? source : host::lane());
}

#define REDUCTION(name, combined) \
  template <class T> T __reduce_##name##_sync(unsigned mask, T value) { \
    host::Thread &met = host::meet(mask, value); \
    for (unsigned at = 0; at < 32; at++) { \
      T a = value, b = met.offers[at]; \
      if (met.lanes >> at & 1 && at != host::lane()) value = combined; \
    } \
    return value; \
  }
REDUCTION(add, 0u + a + b) REDUCTION(min, a < b ? a : b) REDUCTION(max, a > b ? a : b)
REDUCTION(and, a & b) REDUCTION(or, a | b) REDUCTION(xor, a ^ b)
#undef REDUCTION
