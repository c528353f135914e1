; The host can copy the variable each way.
; to: opencl
target triple = "nvptx64-nvidia-cuda"

@_ZN2ns5countE = addrspace(4) externally_initialized global i32 0

define ptx_kernel void @k(ptr %out) {
  %count = load i32, ptr addrspace(4) @_ZN2ns5countE
  store i32 %count, ptr %out
  ret void
}
