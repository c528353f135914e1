; ModuleID = 'collatz.cl'
source_filename = "collatz.cl"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64"

; Function Attrs: convergent nofree norecurse nounwind memory(argmem: readwrite)
define dso_local spir_kernel void @collatz(ptr addrspace(1) nocapture noundef align 4 %numbers) local_unnamed_addr #0 !kernel_arg_addr_space !4 !kernel_arg_access_qual !5 !kernel_arg_type !6 !kernel_arg_base_type !6 !kernel_arg_type_qual !7 {
entry:
  %call = tail call spir_func i64 @_Z13get_global_idj(i32 noundef 0) #2
  %arrayidx = getelementptr inbounds i32, ptr addrspace(1) %numbers, i64 %call
  %0 = load i32, ptr addrspace(1) %arrayidx, align 4, !tbaa !8
  %cmp9 = icmp ugt i32 %0, 1
  br i1 %cmp9, label %for.body, label %for.cond.cleanup

for.cond.cleanup:                                 ; preds = %for.body, %entry
  %steps.0.lcssa = phi i32 [ 0, %entry ], [ %inc, %for.body ]
  store i32 %steps.0.lcssa, ptr addrspace(1) %arrayidx, align 4, !tbaa !8
  ret void

for.body:                                         ; preds = %entry, %for.body
  %n.011 = phi i32 [ %cond, %for.body ], [ %0, %entry ]
  %steps.010 = phi i32 [ %inc, %for.body ], [ 0, %entry ]
  %rem = and i32 %n.011, 1
  %tobool.not = icmp eq i32 %rem, 0
  %mul = mul i32 %n.011, 3
  %add = add i32 %mul, 1
  %div8 = lshr exact i32 %n.011, 1
  %cond = select i1 %tobool.not, i32 %div8, i32 %add
  %inc = add i32 %steps.010, 1
  %cmp = icmp ugt i32 %cond, 1
  br i1 %cmp, label %for.body, label %for.cond.cleanup, !llvm.loop !12
}

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func i64 @_Z13get_global_idj(i32 noundef) local_unnamed_addr #1

attributes #0 = { convergent nofree norecurse nounwind memory(argmem: readwrite) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="true" }
attributes #1 = { convergent mustprogress nofree nounwind willreturn memory(none) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #2 = { convergent nounwind willreturn memory(none) }

!llvm.module.flags = !{!0, !1}
!opencl.ocl.version = !{!2}
!opencl.spir.version = !{!2}
!llvm.ident = !{!3}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 7, !"frame-pointer", i32 2}
!2 = !{i32 1, i32 2}
!3 = !{!"clang version 19.1.7"}
!4 = !{i32 1}
!5 = !{!"none"}
!6 = !{!"uint*"}
!7 = !{!""}
!8 = !{!9, !9, i64 0}
!9 = !{!"int", !10, i64 0}
!10 = !{!"omnipotent char", !11, i64 0}
!11 = !{!"Simple C/C++ TBAA"}
!12 = distinct !{!12, !13}
!13 = !{!"llvm.loop.unroll.disable"}
