; Only one invocation would ever reach the barrier.
; to: wgsl
target triple = "spir64"

declare spir_func i64 @_Z13get_global_idj(i32)
declare spir_func void @_Z7barrierj(i32)

define spir_kernel void @k(ptr addrspace(1) %p) !reqd_work_group_size !0 {
entry:
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %is = icmp eq i64 %id, 0
  br i1 %is, label %then, label %done
then:
  call spir_func void @_Z7barrierj(i32 1)
  br label %done
done:
  ret void
}

!0 = !{i32 4, i32 1, i32 1}
