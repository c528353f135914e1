// SYCL: buffers and a device_global, local memory and a group's sum, and library functions.
#include <cmath>
#include <cstdio>
#include <sycl/sycl.hpp>

sycl::ext::oneapi::experimental::device_global<int[4]> weights;
constexpr sycl::specialization_id<int> bias(1);

int main()
{
    constexpr int count = 64;
    sycl::queue queue{sycl::property::queue::in_order()};
    const int chosen[4] = {1, 10, 100, 1000};
    queue.copy(chosen, weights).wait();

    int *values = sycl::malloc_shared<int>(count, queue);
    queue.submit([&](sycl::handler &handler) {
        handler.set_specialization_constant<bias>(5);
        handler.parallel_for(count, [=](sycl::item<1> i, sycl::kernel_handler kernel) {
            values[i] = weights[i % 4] * i + kernel.get_specialization_constant<bias>();
        });
    });

    int total = 0;
    {
        sycl::buffer<int> sum(&total, 1);
        queue.submit([&](sycl::handler &handler) {
            sycl::accessor out(sum, handler);
            sycl::local_accessor<int> mirror(16, handler);
            handler.parallel_for(sycl::nd_range<1>(count, 16), [=](sycl::nd_item<1> item) {
                size_t lane = item.get_local_id(0);
                mirror[15 - lane] = values[item.get_global_id(0)];
                sycl::group_barrier(item.get_group());
                int part = sycl::reduce_over_group(item.get_group(), mirror[lane], sycl::plus<>());
                using Atomic = sycl::atomic_ref<int, sycl::memory_order::relaxed,
                                                sycl::memory_scope::device>;
                if (lane == 0) Atomic(out[0]) += part;
            });
        });
    }

    float *real = sycl::malloc_shared<float>(1, queue);
    *real = 3;
    queue.single_task([=] {
        sycl::vec<sycl::half, 2> sides = sycl::float2(*real, 4).convert<sycl::half>();
        sycl::ext::oneapi::bfloat16 rough = sycl::length(sides.convert<float>());
        *real = rough + std::exp2(*real) + sycl::clamp(values[1], 0, 7);
        weights[3] = sycl::popcount(values[2]);
    });
    int after[4];
    queue.copy(weights, after).wait();
    std::printf("%d %g %d\n", total, *real, after[3]);
}
