! Errors, contexts and reductions, as in <lamina/lamina.h>.
module lamina_core_calls
  use, intrinsic :: iso_c_binding
  use lamina_handles
  implicit none
  private
  public :: LAMINA_OK, LAMINA_BAD_ARGUMENT, LAMINA_FILE_ERROR, LAMINA_BLOW_UP, &
      LAMINA_OUT_OF_MEMORY, LAMINA_COMMUNICATION_ERROR, LAMINA_BACKEND_ERROR, &
      LAMINA_FLOAT, LAMINA_DOUBLE, lamina_error_message, &
      lamina_context, lamina_context_create, lamina_wait, lamina_destroy, lamina_finalize, &
      lamina_use_mpi, lamina_use_fortran_mpi, lamina_collectives, lamina_use_collectives, &
      lamina_sum, lamina_dot, lamina_sum_columns, lamina_scale, &
      lamina_to_fixed_point, lamina_from_fixed_point

  enum, bind(c)
    enumerator :: LAMINA_OK = 0, LAMINA_BAD_ARGUMENT, LAMINA_FILE_ERROR, LAMINA_BLOW_UP, &
        LAMINA_OUT_OF_MEMORY, LAMINA_COMMUNICATION_ERROR, LAMINA_BACKEND_ERROR
  end enum

  ! The precision of a plan, a fluid or a gauge field. Arrays bring their own type.
  enum, bind(c)
    enumerator :: LAMINA_FLOAT = 1, LAMINA_DOUBLE
  end enum

  type, bind(c) :: lamina_context
    type(c_ptr) :: handle = c_null_ptr
  end type

  type, bind(c) :: lamina_collectives
    integer(c_int) :: rank = 0, size = 0
    type(c_funptr) :: gather = c_null_funptr, sum = c_null_funptr
    type(c_ptr) :: data = c_null_ptr
  end type

  interface lamina_destroy
    module procedure destroy_context
  end interface

  ! No procedure of this library calls these two, so only a program that does is linked with MPI.
  interface
    integer(c_int) function lamina_use_mpi(context, comm, comm_size) bind(c)
      import
      type(lamina_context), value :: context
      type(*), intent(in) :: comm
      integer(c_size_t), value :: comm_size
    end function

    integer(c_int) function lamina_use_fortran_mpi(context, comm) bind(c)
      import
      type(lamina_context), value :: context
      integer(c_int), value :: comm
    end function
  end interface

  interface
    integer(c_int) function c_context_create(context, stream) &
        bind(c, name="lamina_context_create")
      import
      type(lamina_context), intent(out) :: context
      type(c_ptr), value :: stream
    end function

    type(c_ptr) function c_error_message() bind(c, name="lamina_error_message")
      import
    end function

    integer(c_size_t) function strlen(text) bind(c)
      import
      type(c_ptr), value :: text
    end function

    integer(c_int) function lamina_wait(context) bind(c)
      import
      type(lamina_context), value :: context
    end function

    subroutine lamina_finalize() bind(c)
    end subroutine

    integer(c_int) function lamina_use_collectives(context, collectives) bind(c)
      import
      type(lamina_context), value :: context
      type(lamina_collectives), intent(in) :: collectives
    end function

    integer(c_int) function lamina_sum(context, result, x) bind(c, name="lamina_fortran_sum")
      import
      type(lamina_context), value :: context
      type(*), intent(inout) :: result(..)
      type(*), intent(in) :: x(..)
    end function

    integer(c_int) function lamina_dot(context, result, x, y) bind(c, name="lamina_fortran_dot")
      import
      type(lamina_context), value :: context
      type(*), intent(inout) :: result(..)
      type(*), intent(in) :: x(..), y(..)
    end function

    integer(c_int) function lamina_sum_columns(context, result, x) &
        bind(c, name="lamina_fortran_sum_columns")
      import
      type(lamina_context), value :: context
      type(*), intent(inout) :: result(..)
      type(*), intent(in) :: x(..)
    end function

    integer(c_int) function lamina_scale(context, x, factor) bind(c, name="lamina_fortran_scale")
      import
      type(lamina_context), value :: context
      type(*), intent(inout) :: x(..)
      type(*), intent(in) :: factor(..)
    end function

    integer(c_int) function lamina_to_fixed_point(context, fixed, x) &
        bind(c, name="lamina_fortran_to_fixed_point")
      import
      type(lamina_context), value :: context
      type(*), intent(inout) :: fixed(..)
      type(*), intent(in) :: x(..)
    end function

    integer(c_int) function lamina_from_fixed_point(context, x, fixed) &
        bind(c, name="lamina_fortran_from_fixed_point")
      import
      type(lamina_context), value :: context
      type(*), intent(inout) :: x(..)
      type(*), intent(in) :: fixed(..)
    end function
  end interface

contains

  function lamina_error_message() result(message)
    character(:), allocatable :: message
    character(kind=c_char), pointer :: letters(:)
    type(c_ptr) :: text

    text = c_error_message()
    call c_f_pointer(text, letters, [strlen(text)])
    allocate (character(size(letters)) :: message)
    message(:) = transfer(letters, message)
  end function

  integer(c_int) function lamina_context_create(context, stream) result(status)
    type(lamina_context), intent(out) :: context
    type(c_ptr), intent(in), optional :: stream

    if (present(stream)) then
      status = c_context_create(context, stream)
    else
      status = c_context_create(context, c_null_ptr)
    end if
  end function

  subroutine destroy_context(context)
    type(lamina_context), intent(inout) :: context
    call destroy_handle(context%handle)
  end subroutine

end module
