; A seed for the fuzzers: a loop with far references, a variable that moves, and a frame to unwind.

@count = global i32 1

define i32 @step(i32 %n) noinline uwtable {
  %old = load volatile i32, ptr @count
  %sum = add i32 %old, %n
  ret i32 %sum
}

define i32 @_start(i32 %n) uwtable !dbg !4 {
entry:
  br label %loop, !dbg !7
loop:
  %i = phi i32 [%n, %entry], [%next, %loop]
    #dbg_value(i32 %i, !5, !DIExpression(), !7)
  %next = call i32 @step(i32 %i), !dbg !8
  store volatile i32 %next, ptr @count, !dbg !7
  %more = icmp ult i32 %next, 9, !dbg !8
  br i1 %more, label %loop, label %done, !dbg !8
done:
  ret i32 %i, !dbg !7
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2, !3}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "s.c", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !{i32 7, !"Dwarf Version", i32 5}
!4 = distinct !DISubprogram(name: "_start", file: !1, line: 1, type: !9, spFlags: DISPFlagDefinition, unit: !0)
!5 = !DILocalVariable(name: "i", scope: !4, file: !1, line: 2, type: !6)
!6 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!7 = !DILocation(line: 2, scope: !4)
!8 = !DILocation(line: 3, scope: !4)
!9 = !DISubroutineType(types: !{!6})
