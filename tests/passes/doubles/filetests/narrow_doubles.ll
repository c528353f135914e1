; Halving and comparing a float need no double. A tenth of it does.
; to: vulkan
target triple = "spir64"

define spir_kernel void @k(ptr addrspace(1) %p, ptr addrspace(1) %q, float %x) {
  %wide = fpext float %x to double
  %half = fmul double %wide, 0.5
  %tenth = fmul double %wide, 0.1
  %short = fptrunc double %half to float
  %small = fcmp olt double %wide, 0.1
  %y = select i1 %small, float %x, float %short
  store float %y, ptr addrspace(1) %p
  store double %tenth, ptr addrspace(1) %q
  ret void
}
