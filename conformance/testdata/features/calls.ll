; Calls that C does not make. The exit status is that of the first failed check.

%many = type {i64, i8, i64, double, i64, i64, i16, i64, i64, i64, i64, i32}
%object = type {i32, [40 x i8], i32}

@depth = global i32 100000

declare void @llvm.va_start(ptr)
declare void @llvm.va_end(ptr)

; More results than any CPU has registers for.
define %many @spread(i64 %x, i32 %y) noinline {
  %a = insertvalue %many zeroinitializer, i64 %x, 0
  %b = insertvalue %many %a, i8 -3, 1
  %c = insertvalue %many %b, double 2.5, 3
  %d = insertvalue %many %c, i32 %y, 11
  ret %many %d
}

define %many @forward(i64 %x, i32 %y) noinline {
  %r = tail call %many @spread(i64 %x, i32 %y)
  ret %many %r
}

define i32 @spoil(ptr byval(%object) align 4 %o) noinline {
  %last = getelementptr %object, ptr %o, i32 0, i32 2
  %v = load i32, ptr %last
  store volatile i32 0, ptr %last
  ret i32 %v
}

; Its arguments change places, and some lie on the stack.
define i32 @turn(i32 %n, i32 %a, i32 %b, i32 %c, i32 %d, i32 %e, i32 %f, i32 %g, i32 %h, i32 %i) noinline {
  %done = icmp eq i32 %n, 0
  br i1 %done, label %end, label %again
again:
  %m = sub i32 %n, 1
  %r = musttail call i32 @turn(i32 %m, i32 %i, i32 %a, i32 %b, i32 %c, i32 %d, i32 %e, i32 %f, i32 %g, i32 %h)
  ret i32 %r
end:
  %tens = mul i32 %a, 10
  %s = add i32 %tens, %i
  ret i32 %s
}

define i64 @sum(i32 %pairs, ...) noinline {
entry:
  %list = alloca [4 x i64], align 8
  call void @llvm.va_start(ptr %list)
  br label %loop
loop:
  %n = phi i32 [%pairs, %entry], [%left, %loop]
  %total = phi i64 [0, %entry], [%next, %loop]
  %x = va_arg ptr %list, i64
  %y = va_arg ptr %list, double
  %whole = fptosi double %y to i64
  %product = mul i64 %x, %whole
  %next = add i64 %total, %product
  %left = sub i32 %n, 1
  %more = icmp ne i32 %left, 0
  br i1 %more, label %loop, label %end
end:
  call void @llvm.va_end(ptr %list)
  ret i64 %next
}

; A truth value that is undefined on the path taken must not leak into the result.
define i32 @either(i1 %c, i32 %x) noinline {
entry:
  br i1 %c, label %join, label %test
test:
  %t = icmp ugt i32 %x, 9
  br label %join
join:
  %u = phi i1 [undef, %entry], [%t, %test]
  %o = or i1 %c, %u
  %z = zext i1 %o to i32
  ret i32 %z
}

define internal void @check(i1 %ok, i32 %number) noinline {
  br i1 %ok, label %fine, label %failed
failed:
  call void @exit(i32 %number)
  unreachable
fine:
  ret void
}

declare void @exit(i32)

define i32 @main() {
  %m = call %many @forward(i64 81985529216486895, i32 7)
  %m0 = extractvalue %many %m, 0
  %ok1 = icmp eq i64 %m0, 81985529216486895
  call void @check(i1 %ok1, i32 1)
  %m1 = extractvalue %many %m, 1
  %ok2 = icmp eq i8 %m1, -3
  call void @check(i1 %ok2, i32 2)
  %m3 = extractvalue %many %m, 3
  %ok3 = fcmp oeq double %m3, 2.5
  call void @check(i1 %ok3, i32 3)
  %m11 = extractvalue %many %m, 11
  %ok4 = icmp eq i32 %m11, 7
  call void @check(i1 %ok4, i32 4)

  %o = alloca %object, align 4
  %last = getelementptr %object, ptr %o, i32 0, i32 2
  store i32 21, ptr %last
  %first = call i32 @spoil(ptr byval(%object) align 4 %o)
  %second = call i32 @spoil(ptr byval(%object) align 4 %o)
  %both = add i32 %first, %second
  %ok5 = icmp eq i32 %both, 42
  call void @check(i1 %ok5, i32 5)

  %n = load volatile i32, ptr @depth
  %turned = call i32 @turn(i32 %n, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8, i32 9)
  %ok6 = icmp eq i32 %turned, 98
  call void @check(i1 %ok6, i32 6)

  %s = call i64 (i32, ...) @sum(i32 10, i64 1, double 1.0, i64 2, double 2.0, i64 3, double 3.0, i64 4, double 4.0, i64 5, double 5.0, i64 6, double 6.0, i64 7, double 7.0, i64 8, double 8.0, i64 9, double 9.0, i64 4294967296, double 10.0)
  %ok7 = icmp eq i64 %s, 42949673245
  call void @check(i1 %ok7, i32 7)

  %e = call i32 @either(i1 true, i32 -2)
  %ok8 = icmp eq i32 %e, 1
  call void @check(i1 %ok8, i32 8)
  ret i32 0
}
