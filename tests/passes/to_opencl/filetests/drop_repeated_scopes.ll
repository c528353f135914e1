; A scope that each turn of a loop declares anew promises nothing across turns.
; to: opencl
; options: {'extensions': ['SPV_INTEL_memory_access_aliasing']}
target triple = "spir64"

declare void @llvm.experimental.noalias.scope.decl(metadata)

define spir_kernel void @k(ptr addrspace(1) %p) {
entry:
  br label %loop
loop:
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  %x = load i1, ptr addrspace(1) %p, !alias.scope !2
  br i1 %x, label %loop, label %done
done:
  ret void
}

!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = !{!1}
