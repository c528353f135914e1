// Replaces each number by the count of steps that take it to 1 under Collatz's rule.
//
// collatz.ll is this file as clang 19 compiles it:
//   clang --target=spir64 -cl-std=CL1.2 -O2 -fno-discard-value-names -S -emit-llvm collatz.cl

kernel void collatz(global uint *numbers) {
    size_t id = get_global_id(0);
    uint steps = 0;
#pragma nounroll
    for (uint n = numbers[id]; n > 1; steps++)
        n = n % 2 ? 3 * n + 1 : n / 2;
    numbers[id] = steps;
}
