; Comparisons with the ends of each range, which no neighbouring constant can stand for.
@values = global [3 x i32] [i32 0, i32 -1, i32 -2147483648]

define i32 @never(i32 %x) noinline {
  %a = icmp ugt i32 %x, -1
  %b = icmp ult i32 %x, 0
  %c = icmp sgt i32 %x, 2147483647
  %d = icmp slt i32 %x, -2147483648
  %within = icmp ule i32 %x, -1
  br i1 %within, label %rest, label %wrong
rest:
  %ab = or i1 %a, %b
  %cd = or i1 %c, %d
  %any = or i1 %ab, %cd
  %result = zext i1 %any to i32
  ret i32 %result
wrong:
  ret i32 1
}

define i32 @main() {
  %x = load volatile i32, ptr @values
  %y = load volatile i32, ptr getelementptr (i32, ptr @values, i32 1)
  %z = load volatile i32, ptr getelementptr (i32, ptr @values, i32 2)
  %p = call i32 @never(i32 %x)
  %q = call i32 @never(i32 %y)
  %r = call i32 @never(i32 %z)
  %pq = or i32 %p, %q
  %all = or i32 %pq, %r
  ret i32 %all
}
