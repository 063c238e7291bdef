; Each function nearly suits a transformation, which would give it another result.

@zero = global i32 0
@minusTwo = global i32 -2
@words = global [4 x i32] [i32 1, i32 2, i32 3, i32 4]

declare void @abort()
declare void @llvm.memmove.p0.p0.i32(ptr, ptr, i32, i1)

; The second load cannot join the first, since the store changes the middle of its word.
define i32 @pair(ptr %p) noinline {
  %first = load i32, ptr %p
  %byte = getelementptr i8, ptr %p, i32 5
  store i8 7, ptr %byte
  %next = getelementptr i8, ptr %p, i32 4
  %second = load i32, ptr %next
  %sum = add i32 %first, %second
  ret i32 %sum
}

; A wide store changes a byte that does not lie at its start.
define i32 @covered(ptr %p) noinline {
  %byte = getelementptr i8, ptr %p, i32 3
  store i8 7, ptr %byte
  store i32 16843009, ptr %p
  %now = load i8, ptr %byte
  %wide = zext i8 %now to i32
  ret i32 %wide
}

; The move reads the first store, so the second does not make that dead.
define void @moved(ptr %to, ptr %from, i32 %size) noinline {
  store i32 5, ptr %from
  call void @llvm.memmove.p0.p0.i32(ptr %to, ptr %from, i32 %size, i1 false)
  store i32 6, ptr %from
  ret void
}

; A number that is below a negative one, without a sign, may itself be negative.
define i32 @below(i32 %x, i32 %bound) noinline {
  %isBelow = icmp ult i32 %x, %bound
  br i1 %isBelow, label %yes, label %no
yes:
  %half = sdiv i32 %x, 2
  ret i32 %half
no:
  ret i32 0
}

; The loop that this becomes must start with all bits set.
define i32 @common(i32 %n) noinline {
  %isLast = icmp eq i32 %n, 12
  br i1 %isLast, label %last, label %more
more:
  %less = sub i32 %n, 1
  %rest = call i32 @common(i32 %less)
  %both = and i32 %n, %rest
  ret i32 %both
last:
  ret i32 12
}

define void @expect(i32 %got, i32 %want) noinline {
  %same = icmp eq i32 %got, %want
  br i1 %same, label %right, label %wrong
wrong:
  call void @abort()
  unreachable
right:
  ret void
}

define i32 @main() {
  %zero = load volatile i32, ptr @zero
  %second = getelementptr i32, ptr @words, i32 1
  %sum = call i32 @pair(ptr @words)
  %word = load volatile i32, ptr %second
  %total = add i32 %word, 1
  call void @expect(i32 %sum, i32 %total)

  %byte = call i32 @covered(ptr @words)
  call void @expect(i32 %byte, i32 1)

  %size = add i32 %zero, 4
  call void @moved(ptr @words, ptr %second, i32 %size)
  %copy = load volatile i32, ptr @words
  call void @expect(i32 %copy, i32 5)

  %x = load volatile i32, ptr @minusTwo
  %bound = add i32 %x, 1
  %half = call i32 @below(i32 %x, i32 %bound)
  call void @expect(i32 %half, i32 -1)

  %n = add i32 %zero, 15
  %bits = call i32 @common(i32 %n)
  call void @expect(i32 %bits, i32 12)
  ret i32 0
}
