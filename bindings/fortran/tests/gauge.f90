! The gauge calls against plain products of matrices, on rough links.
program test_gauge
  use checks
  implicit none
  integer, parameter :: extents(4) = [4, 2, 6, 4], sites = product(extents)
  integer, parameter :: strides(4) = [1, extents(1), product(extents(:2)), product(extents(:3))]
  real(dp), parameter :: eb3 = 0.3_dp
  type(lamina_context) :: context
  type(lamina_gauge) :: gauge
  integer :: coordinates(4, sites)
  complex(dp) :: links(3, 3, 4, sites)
  real(dp) :: momenta(10, 4, sites)

  call make_fields()
  call ok(lamina_context_create(context))
  call ok(lamina_gauge_create(context, gauge, LAMINA_DOUBLE, extents, coordinates))
  call plaquettes()
  call forms_of_links()
  call force()
  call link_update()
  call bad_input()
  call lamina_destroy(gauge)
  call lamina_destroy(context)
  call finish()

contains

  ! The sites are in Fortran's own order, x fastest.
  subroutine make_fields()
    real(dp) :: angles(10, 4, sites)
    integer :: site, mu

    angles = reshape(scattered(size(angles), 1), shape(angles))
    momenta = reshape(scattered(size(momenta), 2), shape(momenta))
    angles(9, :, :) = -angles(7, :, :) - angles(8, :, :)
    momenta(9, :, :) = -momenta(7, :, :) - momenta(8, :, :)
    momenta(10, :, :) = 0
    do site = 1, sites
      do mu = 1, 4
        coordinates(mu, site) = mod((site - 1)/strides(mu), extents(mu))
        links(:, :, mu, site) = exponential(0.5_dp*matrix_of(angles(:, mu, site)))
      end do
    end do
  end subroutine

  function adjoint(matrix)
    complex(dp), intent(in) :: matrix(3, 3)
    complex(dp) :: adjoint(3, 3)
    adjoint = conjg(transpose(matrix))
  end function

  function identity()
    complex(dp) :: identity(3, 3)
    identity = reshape([1, 0, 0, 0, 1, 0, 0, 0, 1], [3, 3])
  end function

  complex(dp) function trace(matrix)
    complex(dp), intent(in) :: matrix(3, 3)
    trace = matrix(1, 1) + matrix(2, 2) + matrix(3, 3)
  end function

  function matrix_of(momentum) result(matrix)
    real(dp), intent(in) :: momentum(10)
    complex(dp) :: matrix(3, 3)
    integer :: i

    matrix = 0
    matrix(1, 2) = cmplx(momentum(1), momentum(2), dp)
    matrix(1, 3) = cmplx(momentum(3), momentum(4), dp)
    matrix(2, 3) = cmplx(momentum(5), momentum(6), dp)
    matrix = matrix - adjoint(matrix)
    do i = 1, 3
      matrix(i, i) = cmplx(0, momentum(6 + i), dp)
    end do
  end function

  function exponential(matrix)
    complex(dp), intent(in) :: matrix(3, 3)
    complex(dp) :: exponential(3, 3)
    integer :: order

    exponential = identity()
    do order = 30, 1, -1
      exponential = identity() + matmul(matrix, exponential)/order
    end do
  end function

  function along(start, steps) result(matrix)
    integer, intent(in) :: start, steps(:)
    complex(dp) :: matrix(3, 3)
    integer :: x(4), i, mu

    matrix = identity()
    x = coordinates(:, start)
    do i = 1, size(steps)
      mu = 1 + min(steps(i), 7 - steps(i))
      if (steps(i) < 4) then
        matrix = matmul(matrix, links(:, :, mu, site_at(x)))
        x(mu) = x(mu) + 1
      else
        x(mu) = x(mu) - 1
        matrix = matmul(matrix, adjoint(links(:, :, mu, site_at(x))))
      end if
    end do
  end function

  integer function site_at(x)
    integer, intent(in) :: x(4)
    site_at = 1 + dot_product(modulo(x, extents), strides)
  end function

  subroutine expect_plaquettes(what)
    character(*), intent(in) :: what
    real(dp) :: spatial, temporal, sums(0:3)
    integer :: site, mu, nu

    sums = 0
    do site = 1, sites
      do nu = 1, 3
        do mu = 0, nu - 1
          sums(nu) = sums(nu) + real(trace(along(site, [mu, nu, 7 - mu, 7 - nu])))/(9*sites)
        end do
      end do
    end do
    call ok(lamina_gauge_plaquettes(context, gauge, spatial, temporal))
    call expect(near(spatial, sums(1) + sums(2)) .and. near(temporal, sums(3)), what)
  end subroutine

  subroutine plaquettes()
    integer :: origin(4), own_extents(4), is_unitary

    call ok(lamina_gauge_block(gauge, origin, own_extents))
    call expect(all(origin == 0 .and. own_extents == extents), 'one rank holds all')
    call ok(lamina_gauge_import_links(context, gauge, links*(1 + 1e-13_dp)))
    call ok(lamina_gauge_is_unitary(gauge, is_unitary))
    call expect(is_unitary == 0, 'links off SU(3) are not unitary')
    call ok(lamina_gauge_import_links(context, gauge, links*(1 + 1e-13_dp), &
                                      lamina_convention(tolerance=1e-10_dp)))
    call ok(lamina_gauge_is_unitary(gauge, is_unitary))
    call expect(is_unitary == 1, 'unless they are within the tolerance')
    call expect_plaquettes('the plaquettes of complex links')
  end subroutine

  subroutine forms_of_links()
    complex(dp), save :: exported(3, 3, 4, sites)
    real(dp), save :: parts(2, 3, 3, 4, sites)

    parts(1, :, :, :, :) = real(links)
    parts(2, :, :, :, :) = aimag(links)
    call ok(lamina_gauge_import_links(context, gauge, parts))
    call expect_plaquettes('the plaquettes of real and imaginary parts')
    call ok(lamina_gauge_import_links(context, gauge, links(1:2, :, :, :)))
    call expect_plaquettes('the plaquettes of two rows')

    call ok(lamina_gauge_export_links(context, gauge, exported, &
                                      lamina_convention(antiperiodic_time=1)))
    associate (last_slice => exported(:, :, 4, site_at([0, 0, 0, -1]):))
      last_slice = -last_slice
    end associate
    call expect(all(near(exported, links)), 'antiperiodic time negates the last links in time')
  end subroutine

  ! The action has the plaquettes of one plane, as a loop and then as paths.
  subroutine force()
    integer, parameter :: staples(3, 2, 2) = &
        reshape([2, 7, 5, 5, 7, 2, 0, 5, 7, 7, 5, 0], [3, 2, 2])
    integer, parameter :: plane(2) = [0, 2]
    real(dp) :: by_loop(10, 4, sites), by_paths(10, 4, sites)
    complex(dp) :: wanted(3, 3)
    integer :: site, i, side
    logical :: agrees

    call ok(lamina_gauge_import_links(context, gauge, links))
    call ok(lamina_gauge_import_momenta(context, gauge, momenta))
    call ok(lamina_gauge_add_loop(gauge, [0, 2, 7, 5], 0.5_dp))
    call ok(lamina_gauge_update_momenta(context, gauge, eb3))
    call ok(lamina_gauge_export_momenta(context, gauge, by_loop))
    agrees = all(near(by_loop(:, [2, 4], :), momenta(:, [2, 4], :)))
    do site = 1, sites
      do i = 1, 2
        wanted = matrix_of(momenta(:, plane(i) + 1, site))
        do side = 1, 2
          wanted = wanted - eb3*0.5_dp*along(site, [plane(i), staples(:, side, i)])
        end do
        wanted = (wanted - adjoint(wanted))/2
        wanted = wanted - trace(wanted)/3*identity()
        agrees = agrees .and. all(near(matrix_of(by_loop(:, plane(i) + 1, site)), wanted))
      end do
    end do
    call expect(agrees, 'the force of a loop')

    call ok(lamina_gauge_clear_action(gauge))
    do i = 1, 2
      do side = 1, 2
        call ok(lamina_gauge_add_path(gauge, plane(i), staples(:, side, i), 0.5_dp))
      end do
    end do
    call ok(lamina_gauge_import_momenta(context, gauge, momenta))
    call ok(lamina_gauge_update_momenta(context, gauge, eb3))
    call ok(lamina_gauge_export_momenta(context, gauge, by_paths))
    call expect(all(near(by_paths, by_loop)), 'the force of its paths')
  end subroutine

  subroutine link_update()
    complex(dp), save :: updated(3, 3, 4, sites)
    complex(dp) :: p(3, 3)
    real(dp) :: energy, wanted_energy
    integer :: site, mu
    logical :: agrees

    call ok(lamina_gauge_import_momenta(context, gauge, momenta))
    call ok(lamina_gauge_kinetic_energy(context, gauge, energy))
    call ok(lamina_gauge_update_links(context, gauge, 0.1_dp))
    call ok(lamina_gauge_export_links(context, gauge, updated))
    agrees = .true.
    wanted_energy = 0
    do site = 1, sites
      do mu = 1, 4
        p = matrix_of(momenta(:, mu, site))
        wanted_energy = wanted_energy + sum(abs(p)**2)/2
        p = exponential(0.1_dp*p)
        agrees = agrees .and. all(near(updated(:, :, mu, site), matmul(p, links(:, :, mu, site))))
      end do
    end do
    call expect(agrees, 'the link update')
    call expect(near(energy, wanted_energy), 'the kinetic energy')
  end subroutine

  subroutine bad_input()
    type(lamina_gauge) :: other

    call refused(lamina_gauge_import_links(context, gauge, links(:, :, :, 2:)), 'import')
    call refused(lamina_gauge_import_links(context, gauge, links(:, 1:2, :, :)), 'import')
    call refused(lamina_gauge_import_momenta(context, gauge, links), 'momenta = complex128')
    call refused(lamina_gauge_add_loop(gauge, [integer ::], 1.0_dp), 'length = 0')
    call refused(lamina_gauge_add_path(gauge, 4, [0, 4, 7], 1.0_dp), 'mu = 4')
    call refused(lamina_gauge_create(context, other, LAMINA_DOUBLE, extents, coordinates + 1), &
                 'coordinates')
    call ok(lamina_gauge_create(context, other, LAMINA_FLOAT, extents))
    call refused(lamina_gauge_import_momenta(context, other, momenta), 'must be float32')
    call lamina_destroy(other)
  end subroutine

end program
