! Two saved arrays of 4 GiB. The optimiser cannot tell which elements are read,
! so it must keep both whole.
program far
  implicit none
  integer(8), parameter :: n = 1073741824_8
  real, save :: first(n), second(n)
  integer(8) :: i, zero

  zero = command_argument_count()
  do i = 1, 6
    first(i) = real(i)
    first(n + 1 - i) = real(2 * i)
    second(i) = real(3 * i)
    second(n + 1 - i) = real(4 * i)
  end do
  print *, first(5 + zero) + first(n - 3 - zero) + second(3 + zero) + second(n - 4 - zero)
end program
