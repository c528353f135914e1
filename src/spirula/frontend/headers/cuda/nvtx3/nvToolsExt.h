// A profiler's marks on the host, so that a file with them parses.
#pragma once

typedef int __nvtx_call(...);
__nvtx_call nvtxRangePush, nvtxRangePushA, nvtxRangePop, nvtxMark, nvtxMarkA, nvtxNameCudaEventA,
    nvtxNameCudaStreamA;
