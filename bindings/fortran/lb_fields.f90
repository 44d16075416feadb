! Lattice Boltzmann on the caller's own fields, as in <lamina/c/lb.h>.
module lamina_lb_field_calls
  use, intrinsic :: iso_c_binding
  use lamina_core_calls, only: lamina_context
  use lamina_handles
  implicit none
  private
  public :: lamina_block, lamina_collision, lamina_default_collision, lamina_collide, &
      lamina_images, lamina_default_images, lamina_fill_ghosts, lamina_fill_velocity_ghosts, &
      lamina_ghost_exchange, lamina_ghost_exchange_create, lamina_ghost_exchange_block, &
      lamina_destroy

  type, bind(c) :: lamina_block
    integer(c_int64_t) :: origin(3) = 0, extent(3) = 0
  end type

  ! Start from lamina_default_collision().
  type, bind(c) :: lamina_collision
    real(c_double) :: omega, shear_velocity
    integer(c_int) :: flow, gradient
    real(c_double) :: force(3)
    integer(c_int) :: ghost_layers
    integer(c_int64_t) :: first_row, grid_rows
  end type

  ! Start from lamina_default_images().
  type, bind(c) :: lamina_images
    real(c_double) :: offset, shear_velocity
    integer(c_int) :: flow, gradient, ghost_layers
  end type

  type, bind(c) :: lamina_ghost_exchange
    type(c_ptr) :: handle = c_null_ptr
  end type

  interface lamina_destroy
    module procedure destroy_exchange
  end interface

  interface lamina_ghost_exchange_create
    integer(c_int) function c_exchange_create(context, exchange, real, size, ghost_layers, grid) &
        bind(c, name="lamina_ghost_exchange_create")
      import
      type(lamina_context), value :: context
      type(lamina_ghost_exchange), intent(out) :: exchange
      integer(c_int), value :: real, ghost_layers
      integer(c_int64_t), intent(in) :: size(3)
      integer(c_int), intent(in), optional :: grid(3)
    end function

    module procedure exchange_create_int32
  end interface

  interface
    type(lamina_collision) function lamina_default_collision() bind(c)
      import
    end function

    type(lamina_images) function lamina_default_images() bind(c)
      import
    end function

    integer(c_int) function lamina_collide(context, pdfs, collision, force, region) &
        bind(c, name="lamina_fortran_collide")
      import
      type(lamina_context), value :: context
      type(*), intent(inout) :: pdfs(..)
      type(lamina_collision), intent(in) :: collision
      type(*), intent(in), optional :: force(..)
      type(lamina_block), intent(in), optional :: region
    end function

    integer(c_int) function lamina_ghost_exchange_block(exchange, block) bind(c)
      import
      type(lamina_ghost_exchange), value :: exchange
      type(lamina_block), intent(out) :: block
    end function

    integer(c_int) function lamina_fill_ghosts(context, field, images, exchange) &
        bind(c, name="lamina_fortran_fill_ghosts")
      import
      type(lamina_context), value :: context
      type(*), intent(inout) :: field(..)
      type(lamina_images), intent(in) :: images
      type(lamina_ghost_exchange), intent(in), optional :: exchange
    end function

    integer(c_int) function lamina_fill_velocity_ghosts(context, velocity, images, exchange) &
        bind(c, name="lamina_fortran_fill_velocity_ghosts")
      import
      type(lamina_context), value :: context
      type(*), intent(inout) :: velocity(..)
      type(lamina_images), intent(in) :: images
      type(lamina_ghost_exchange), intent(in), optional :: exchange
    end function
  end interface

contains

  integer(c_int) function exchange_create_int32(context, exchange, real, size, ghost_layers, grid) &
      result(status)
    type(lamina_context), intent(in) :: context
    type(lamina_ghost_exchange), intent(out) :: exchange
    integer(c_int), intent(in) :: real, ghost_layers
    integer(c_int32_t), intent(in) :: size(3)
    integer(c_int), intent(in), optional :: grid(3)
    status = c_exchange_create(context, exchange, real, int(size, c_int64_t), ghost_layers, grid)
  end function

  subroutine destroy_exchange(exchange)
    type(lamina_ghost_exchange), intent(inout) :: exchange
    call destroy_handle(exchange%handle)
  end subroutine

end module
