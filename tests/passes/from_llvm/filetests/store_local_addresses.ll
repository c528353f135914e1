; The copy becomes a store, so that no global holds the address of local memory.
; to: opencl
target triple = "spir64"

@bins = internal addrspace(3) global i32 undef
@span = private addrspace(1) constant { ptr addrspace(3) } { ptr addrspace(3) @bins }

define spir_kernel void @k() {
  %copy = alloca { ptr addrspace(3) }
  call void @llvm.memcpy.p0.p1.i64(ptr align 8 %copy, ptr addrspace(1) align 8 @span, i64 8, i1 0)
  ret void
}
