! One use of each part of Lamina from Fortran, beside its known answer. It needs all three modules.
!
!   gfortran main.f90 $(pkg-config --cflags --libs lamina-fortran)
program lamina_example
  use, intrinsic :: iso_fortran_env, only: dp => real64, error_unit
  use lamina
  implicit none
  type(lamina_context) :: context
  logical :: all_are_right = .true.

  call check(lamina_context_create(context))
  call reduction()
  call biased_step()
  call sheared_fluid()
  call gauge_force()
  call lamina_destroy(context)
  if (.not. all_are_right) stop 1

contains

  subroutine check(status)
    integer, intent(in) :: status
    if (status == LAMINA_OK) return
    write (error_unit, '(a)') lamina_error_message()
    stop 1
  end subroutine

  subroutine report(what, found, known)
    character(*), intent(in) :: what
    real(dp), intent(in) :: found, known
    logical :: is_right

    is_right = abs(found - known) <= 1e-9_dp*abs(known)
    print '(a, t36, f18.10, "   known ", f18.10, a)', &
        what, found, known, trim(merge('        ', '   WRONG', is_right))
    all_are_right = all_are_right .and. is_right
  end subroutine

  ! Members of derived types are read where they lie.
  subroutine reduction()
    integer, parameter :: n = 100
    type atom
      integer :: id
      real(dp) :: charge
    end type
    type(atom) :: atoms(n)
    real(dp) :: squares
    integer :: i

    atoms = [(atom(id=i, charge=i), i=1, n)]
    call check(lamina_dot(context, squares, atoms%charge, atoms%charge))
    call report('sum of squared charges', squares, n*(n + 1)*(2*n + 1)/6.0_dp)
  end subroutine

  ! Two species in alternate layers, an eighth of a period off the crests of the wave.
  subroutine biased_step()
    integer, parameter :: n = 4, types(n) = [0, 1, 0, 1], miller(3, 1) = reshape([0, 0, 2], [3, 1])
    real(dp), parameter :: pi = acos(-1.0_dp), period = 4, stiffness = 10, center = 1
    real(dp), parameter :: amplitudes(0:1) = [1, -1]
    real(dp) :: positions(3, n), forces(3, n), s
    type(lamina_box) :: box
    type(lamina_plan) :: plan
    type(lamina_potential) :: umbrella

    positions(1, :) = [1, 3, 0, 2]
    positions(2, :) = [2, 1, 4, 0]
    positions(3, :) = [0.5_dp, 2.5_dp, 4.5_dp, 6.5_dp]
    box%vectors(1, 1) = 5
    box%vectors(2, 2) = 5
    box%vectors(3, 3) = 2*period
    call check(lamina_plan_from_miller(context, plan, LAMINA_DOUBLE, box, miller))
    call check(lamina_umbrella_create(umbrella, stiffness, center))

    call check(lamina_plan_biased_step(context, plan, forces, s, positions, types, amplitudes, &
                                       umbrella))
    call report('order parameter', s, cos(pi/4))
    call report('force of the umbrella along z', forces(3, 1), &
                stiffness*(cos(pi/4) - center)/n*(2*pi/period)*sin(pi/4))
    call lamina_destroy(umbrella)
    call lamina_destroy(plan)
  end subroutine

  ! A fluid at rest is sheared until its profile is linear.
  subroutine sheared_fluid()
    integer, parameter :: nx = 4, ny = 8, nz = 2
    real(dp), parameter :: speed = 0.01_dp
    real(dp) :: velocity(nx, ny, nz, 3)
    type(lamina_fluid_parameters) :: parameters
    type(lamina_fluid) :: fluid
    type(lamina_totals) :: totals

    parameters = lamina_default_fluid_parameters()
    parameters%viscosity = 1/6.0_dp
    parameters%shear%velocity = speed
    call check(lamina_fluid_create(context, fluid, LAMINA_DOUBLE, [nx, ny, nz], parameters))
    call check(lamina_fluid_step(context, fluid, 400))
    call check(lamina_fluid_velocity(context, fluid, velocity))
    call check(lamina_fluid_totals(context, fluid, totals))
    call report('velocity of the top row', velocity(1, ny, 1, 1), speed*(0.5_dp - 0.5_dp/ny))
    call report('shear stress', totals%stress(1, 2), parameters%viscosity*speed/ny)
    call lamina_destroy(fluid)
  end subroutine

  ! One link of a cold lattice is turned by an angle, and its six plaquettes pull it back.
  subroutine gauge_force()
    integer, parameter :: extents(4) = 4
    real(dp), parameter :: angle = 0.3_dp, eb3 = 0.2_dp
    complex(dp), allocatable :: links(:, :, :, :)
    real(dp), allocatable :: momenta(:, :, :)
    type(lamina_gauge) :: gauge
    integer :: mu, nu

    call check(lamina_gauge_create(context, gauge, LAMINA_DOUBLE, extents))
    do mu = 0, 3
      do nu = mu + 1, 3
        call check(lamina_gauge_add_loop(gauge, [mu, nu, 7 - mu, 7 - nu], 1.0_dp))
      end do
    end do

    allocate (links(3, 3, 4, product(extents)), momenta(10, 4, product(extents)))
    call check(lamina_gauge_export_links(context, gauge, links))
    links(1, 1:2, 1, 1) = [cos(angle), sin(angle)]
    links(2, 1:2, 1, 1) = [-sin(angle), cos(angle)]
    call check(lamina_gauge_import_links(context, gauge, links))

    call check(lamina_gauge_update_momenta(context, gauge, eb3))
    call check(lamina_gauge_export_momenta(context, gauge, momenta))
    call report('momentum of the turned link', momenta(1, 1, 1), -6*eb3*sin(angle))
    call lamina_destroy(gauge)
  end subroutine

end program
