; ModuleID = 'mandelbrot.cl'
source_filename = "mandelbrot.cl"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64"

; Function Attrs: convergent nofree norecurse nounwind memory(argmem: write)
define dso_local spir_kernel void @mandelbrot(ptr addrspace(1) nocapture noundef writeonly align 4 %pixels, <2 x float> noundef %corner, float noundef %pitch, i32 noundef %limit) local_unnamed_addr #0 !kernel_arg_addr_space !4 !kernel_arg_access_qual !5 !kernel_arg_type !6 !kernel_arg_base_type !7 !kernel_arg_type_qual !8 {
entry:
  %call = tail call spir_func i64 @_Z13get_global_idj(i32 noundef 0) #3
  %call1 = tail call spir_func i64 @_Z13get_global_idj(i32 noundef 1) #3
  %splat.splatinsert = insertelement <2 x float> poison, float %pitch, i64 0
  %splat.splat = shufflevector <2 x float> %splat.splatinsert, <2 x float> poison, <2 x i32> zeroinitializer
  %0 = insertelement <2 x i64> poison, i64 %call, i64 0
  %1 = insertelement <2 x i64> %0, i64 %call1, i64 1
  %2 = uitofp <2 x i64> %1 to <2 x float>
  %3 = tail call <2 x float> @llvm.fmuladd.v2f32(<2 x float> %splat.splat, <2 x float> %2, <2 x float> %corner)
  %cmp42 = icmp sgt i32 %limit, 0
  br i1 %cmp42, label %land.rhs, label %while.end

land.rhs:                                         ; preds = %entry, %while.body
  %z.044 = phi <2 x float> [ %add, %while.body ], [ zeroinitializer, %entry ]
  %steps.043 = phi i32 [ %inc, %while.body ], [ 0, %entry ]
  %call5 = tail call spir_func float @_Z3dotDv2_fS_(<2 x float> noundef %z.044, <2 x float> noundef %z.044) #3
  %cmp6 = fcmp ugt float %call5, 4.000000e+00
  br i1 %cmp6, label %while.end.loopexit, label %while.body

while.body:                                       ; preds = %land.rhs
  %4 = extractelement <2 x float> %z.044, i64 0
  %5 = extractelement <2 x float> %z.044, i64 1
  %6 = fneg float %5
  %neg = fmul float %5, %6
  %7 = tail call float @llvm.fmuladd.f32(float %4, float %4, float %neg)
  %vecinit10 = insertelement <2 x float> poison, float %7, i64 0
  %mul = fmul float %4, 2.000000e+00
  %mul11 = fmul float %5, %mul
  %vecinit12 = insertelement <2 x float> %vecinit10, float %mul11, i64 1
  %add = fadd <2 x float> %3, %vecinit12
  %inc = add nuw nsw i32 %steps.043, 1
  %cmp = icmp slt i32 %inc, %limit
  br i1 %cmp, label %land.rhs, label %while.end.loopexit

while.end.loopexit:                               ; preds = %while.body, %land.rhs
  %steps.0.lcssa.ph = phi i32 [ %steps.043, %land.rhs ], [ %limit, %while.body ]
  %8 = mul nuw nsw i32 %steps.0.lcssa.ph, 255
  br label %while.end

while.end:                                        ; preds = %while.end.loopexit, %entry
  %steps.0.lcssa = phi i32 [ 0, %entry ], [ %8, %while.end.loopexit ]
  %div = sdiv i32 %steps.0.lcssa, %limit
  %conv14 = trunc i32 %div to i8
  %9 = lshr i8 %conv14, 1
  %conv21 = or disjoint i8 %9, -128
  %10 = insertelement <4 x i8> <i8 poison, i8 poison, i8 poison, i8 -1>, i8 %conv14, i64 0
  %11 = insertelement <4 x i8> %10, i8 %conv14, i64 1
  %vecinit23 = insertelement <4 x i8> %11, i8 %conv21, i64 2
  %call24 = tail call spir_func i64 @_Z15get_global_sizej(i32 noundef 0) #3
  %mul25 = mul i64 %call24, %call1
  %12 = getelementptr <4 x i8>, ptr addrspace(1) %pixels, i64 %mul25
  %arrayidx = getelementptr <4 x i8>, ptr addrspace(1) %12, i64 %call
  store <4 x i8> %vecinit23, ptr addrspace(1) %arrayidx, align 4, !tbaa !9
  ret void
}

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func i64 @_Z13get_global_idj(i32 noundef) local_unnamed_addr #1

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare <2 x float> @llvm.fmuladd.v2f32(<2 x float>, <2 x float>, <2 x float>) #2

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func float @_Z3dotDv2_fS_(<2 x float> noundef, <2 x float> noundef) local_unnamed_addr #1

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare float @llvm.fmuladd.f32(float, float, float) #2

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func i64 @_Z15get_global_sizej(i32 noundef) local_unnamed_addr #1

attributes #0 = { convergent nofree norecurse nounwind memory(argmem: write) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="true" }
attributes #1 = { convergent mustprogress nofree nounwind willreturn memory(none) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #2 = { mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #3 = { convergent nounwind willreturn memory(none) }

!llvm.module.flags = !{!0, !1}
!opencl.ocl.version = !{!2}
!opencl.spir.version = !{!2}
!llvm.ident = !{!3}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 7, !"frame-pointer", i32 2}
!2 = !{i32 1, i32 2}
!3 = !{!"clang version 19.1.7"}
!4 = !{i32 1, i32 0, i32 0, i32 0}
!5 = !{!"none", !"none", !"none", !"none"}
!6 = !{!"uchar4*", !"float2", !"float", !"int"}
!7 = !{!"uchar __attribute__((ext_vector_type(4)))*", !"float __attribute__((ext_vector_type(2)))", !"float", !"int"}
!8 = !{!"", !"", !"", !""}
!9 = !{!10, !10, i64 0}
!10 = !{!"omnipotent char", !11, i64 0}
!11 = !{!"Simple C/C++ TBAA"}
