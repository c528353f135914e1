; The struct goes through a variable whole, and only its members are left.
; to: opencl
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr %data, i64 %size) {
  %array = alloca { ptr, [1 x i64] }
  %first = insertvalue { ptr, [1 x i64] } undef, ptr %data, 0
  %shape = insertvalue [1 x i64] undef, i64 %size, 0
  %whole = insertvalue { ptr, [1 x i64] } %first, [1 x i64] %shape, 1
  store { ptr, [1 x i64] } %whole, ptr %array
  %copy = load { ptr, [1 x i64] }, ptr %array
  %length = extractvalue { ptr, [1 x i64] } %copy, 1, 0
  %address = load ptr, ptr %array
  store i64 %length, ptr %address
  ret void
}
