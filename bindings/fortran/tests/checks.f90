! What the Fortran tests assert with.
module checks
  use, intrinsic :: iso_c_binding
  use, intrinsic :: iso_fortran_env, only: error_unit
  use lamina
  implicit none

  integer, parameter :: dp = c_double
  real(dp), parameter :: pi = acos(-1.0_dp)
  integer, private :: failures = 0

  interface near
    module procedure near_real, near_complex
  end interface

contains

  subroutine expect(holds, what)
    logical, intent(in) :: holds
    character(*), intent(in) :: what
    if (holds) return
    failures = failures + 1
    write (error_unit, '(2a)') 'FAILED: ', what
  end subroutine

  subroutine ok(status)
    integer(c_int), intent(in) :: status
    if (status /= LAMINA_OK) call expect(.false., lamina_error_message())
  end subroutine

  ! The call must have failed with `words` in its message, by default as a bad argument.
  subroutine refused(status, words, kind)
    integer(c_int), intent(in) :: status
    character(*), intent(in) :: words
    integer(c_int), intent(in), optional :: kind
    character(:), allocatable :: message
    integer(c_int) :: wanted

    wanted = LAMINA_BAD_ARGUMENT
    if (present(kind)) wanted = kind
    message = lamina_error_message()
    call expect(status == wanted .and. index(message, words) > 0, &
                'a refusal with "'//words//'"; the last message is "'//message//'"')
  end subroutine

  elemental logical function near_real(found, wanted)
    real(dp), intent(in) :: found, wanted
    near_real = abs(found - wanted) <= 1e-12_dp*(1 + abs(wanted))
  end function

  elemental logical function near_complex(found, wanted)
    complex(dp), intent(in) :: found, wanted
    near_complex = near_real(found%re, wanted%re) .and. near_real(found%im, wanted%im)
  end function

  ! Numbers in [-1, 1] without a pattern that a mistake could share, and the same in every run.
  function scattered(count, seed) result(numbers)
    integer, intent(in) :: count, seed
    real(dp) :: numbers(count)
    integer :: i
    do i = 1, count
      numbers(i) = sin(seed + 0.7_dp*i*i)
    end do
  end function

  subroutine finish()
    if (failures > 0) error stop 'Some checks have failed'
  end subroutine

end module
