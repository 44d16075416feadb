! What all handles share. Each is a type that holds one pointer, and is passed as that pointer is.
module lamina_handles
  use, intrinsic :: iso_c_binding, only: c_null_ptr, c_ptr
  implicit none
  private
  public :: destroy_handle

  interface
    subroutine c_destroy(object) bind(c, name="lamina_destroy")
      import
      type(c_ptr), value :: object
    end subroutine
  end interface

contains

  subroutine destroy_handle(handle)
    type(c_ptr), intent(inout) :: handle
    call c_destroy(handle)
    handle = c_null_ptr
  end subroutine

end module
