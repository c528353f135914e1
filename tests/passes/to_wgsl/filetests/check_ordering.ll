; A flag hands plain data over.
; to: wgsl
target triple = "spir64"

declare spir_func i64 @_Z13get_global_idj(i32)

define spir_kernel void @k(ptr addrspace(1) %p, ptr addrspace(1) %flag, ptr addrspace(1) %out) !reqd_work_group_size !0 {
entry:
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %is = icmp eq i64 %id, 0
  br i1 %is, label %give, label %take
give:
  store i32 1, ptr addrspace(1) %p
  store atomic i32 1, ptr addrspace(1) %flag release, align 4
  ret void
take:
  %seen = load atomic i32, ptr addrspace(1) %flag acquire, align 4
  %ok = icmp ne i32 %seen, 0
  br i1 %ok, label %read, label %done
read:
  %x = load i32, ptr addrspace(1) %p
  store i32 %x, ptr addrspace(1) %out
  ret void
done:
  ret void
}

!0 = !{i32 4, i32 1, i32 1}
