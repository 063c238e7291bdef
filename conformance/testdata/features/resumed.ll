; A simple compiler declares setjmp like any function, and finds its variables as it last stored them.
@back = internal global [128 x i64] zeroinitializer, align 16

declare i32 @setjmp(ptr)
declare void @longjmp(ptr, i32)

define i32 @main() {
  %status = alloca i32
  store i32 1, ptr %status
  %jumped = call i32 @setjmp(ptr @back)
  %first = icmp eq i32 %jumped, 0
  br i1 %first, label %try, label %catch
try:
  store i32 0, ptr %status
  call void @longjmp(ptr @back, i32 1)
  unreachable
catch:
  %last = load i32, ptr %status
  ret i32 %last
}
