! The Fourier calls against plain sums, in a triclinic box.
program test_fourier
  use checks
  implicit none
  integer, parameter :: n = 7, miller(3, 2) = reshape([1, -2, 0, 3, 1, -1], [3, 2])
  integer, parameter :: types(n) = [0, 1, 1, 0, 1, 0, 0]
  real(dp), parameter :: amplitudes(0:1) = [1.0_dp, -0.5_dp], phases(2) = [0.3_dp, -1.1_dp]
  type(lamina_context) :: context
  type(lamina_box) :: box
  real(dp) :: positions(3, n), q(3, 2)

  box%vectors = reshape([4, 0, 0, 2, 5, 0, 1, -1, 6], [3, 3])
  positions = 3*reshape(scattered(3*n, 1), shape(positions))
  ! Solves transpose(H) q = 2 pi n.
  q(1, :) = 2*pi*miller(1, :)/4
  q(2, :) = (2*pi*miller(2, :) - 2*q(1, :))/5
  q(3, :) = (2*pi*miller(3, :) - q(1, :) + q(2, :))/6

  call ok(lamina_context_create(context))
  call modes()
  call types_in_the_positions()
  call forces_and_virials()
  call changing_box()
  call umbrella()
  call metadynamics()
  call bad_input()
  call lamina_destroy(context)
  call finish()

contains

  ! The terms of rho, as (mode, particle).
  function terms(angles)
    real(dp), intent(in) :: angles(2)
    complex(dp) :: terms(2, n)
    integer :: j
    do j = 1, n
      terms(:, j) = amplitudes(types(j))*exp((0, 1)*(matmul(positions(:, j), q) + angles))
    end do
  end function

  real(dp) function plain_s()
    plain_s = real(sum(terms(phases)))/n
  end function

  function plain_forces(bias)
    real(dp), intent(in) :: bias
    real(dp) :: plain_forces(3, n), sines(2, n)
    sines = aimag(terms(phases))
    plain_forces = bias/n*matmul(q, sines)
  end function

  subroutine modes()
    type(lamina_plan) :: plan
    type(lamina_box) :: shifted
    complex(dp) :: rho(2)
    real(dp) :: s, by_rows(n, 3)

    call ok(lamina_plan_from_miller(context, plan, LAMINA_DOUBLE, box, miller, phases))
    call ok(lamina_plan_modes(context, plan, rho, positions, types, amplitudes))
    call expect(all(near(rho, sum(terms(phases), dim=2))), 'the modes of Miller indices')
    by_rows = transpose(positions)
    call ok(lamina_plan_order_parameter(context, plan, s, transpose(by_rows), types, amplitudes))
    call expect(near(s, plain_s()), 's from positions(N, 3)')
    call lamina_destroy(plan)

    shifted = lamina_box(box%vectors, origin=[0.1_dp, 0.2_dp, 0.3_dp])
    call ok(lamina_plan_from_miller(context, plan, LAMINA_DOUBLE, shifted, miller, &
                                    normalization=LAMINA_PER_VOLUME))
    call ok(lamina_plan_order_parameter(context, plan, s, positions, types, amplitudes))
    call expect(near(s, real(sum(terms(-matmul(shifted%origin, q))))/120), 's for each volume')
    call lamina_destroy(plan)
  end subroutine

  subroutine types_in_the_positions()
    type(lamina_plan) :: plan
    real(c_float) :: packed(4, n), s

    packed(1:3, :) = real(positions, c_float)
    packed(4, :) = transfer(types, s, n)
    call ok(lamina_plan_from_wave_vectors(context, plan, LAMINA_FLOAT, box, q, phases, &
                                          LAMINA_UNNORMALIZED))
    call ok(lamina_plan_order_parameter(context, plan, s, packed, &
                                        amplitudes=real(amplitudes, c_float)))
    call expect(abs(s - n*plain_s()) < 1e-4_dp, 's in float, with the types left out')
    call lamina_destroy(plan)
  end subroutine

  ! With fixed wave vectors the virial, F r, is not symmetric.
  subroutine forces_and_virials()
    complex(dp), parameter :: derivatives(2) = [(0.5_dp, -1.0_dp), (2.0_dp, 0.25_dp)]
    type(lamina_plan) :: plan
    real(dp) :: forces(3, n), wanted(3, n), virial(3, 3), each(3, 3, n), upper(6, n), slopes(2, n)
    integer :: j

    call ok(lamina_plan_from_wave_vectors(context, plan, LAMINA_DOUBLE, box, q, phases))
    wanted = plain_forces(1.5_dp)
    call ok(lamina_plan_forces(context, plan, forces, positions, types, amplitudes, 1.5_dp, &
                               virial, each))
    call expect(all(near(forces, wanted)), 'the forces')
    call expect(all(near(virial, matmul(wanted, transpose(positions)))), 'the virial')
    do j = 1, n
      virial = spread(wanted(:, j), 2, 3)*spread(positions(:, j), 1, 3)
      call expect(all(near(each(:, :, j), virial)), 'the virial of a particle')
    end do

    upper = 0
    call ok(lamina_plan_forces(context, plan, forces, positions, types, amplitudes, 1.5_dp, &
                               particle_virials=upper, accumulate=1))
    call expect(all(near(forces, 2*wanted)), 'forces are accumulated')
    call expect(all(near(upper(5, :), each(2, 3, :))), 'the fifth of six components is yz')

    call ok(lamina_plan_mode_forces(context, plan, forces(:, n:1:-1), positions, types, &
                                    amplitudes, derivatives, virial))
    slopes = aimag(spread(conjg(derivatives), 2, n)*terms(phases))
    wanted = matmul(q, slopes)
    call expect(all(near(forces(:, n:1:-1), wanted)), 'the forces of any U(rho), backwards')
    call expect(all(near(virial, matmul(wanted, transpose(positions)))), 'their virial')
    call lamina_destroy(plan)
  end subroutine

  subroutine changing_box()
    type(lamina_plan) :: plan, restarted
    type(lamina_box) :: flipped
    type(lamina_box_state) :: state
    real(dp) :: s

    flipped = box
    flipped%vectors(:, 2) = box%vectors(:, 2) - box%vectors(:, 1)
    call ok(lamina_plan_from_miller(context, plan, LAMINA_DOUBLE, box, miller, phases))
    call ok(lamina_plan_follow_box(plan, flipped))
    call ok(lamina_plan_box_state(plan, state))
    call expect(all(near(state%box%vectors, flipped%vectors)), 'the state holds the box')
    call expect(all(near(matmul(box%vectors, real(state%flips, dp)), flipped%vectors)), &
                'the flips turn the first cell into this one')

    call ok(lamina_plan_from_miller(context, restarted, LAMINA_DOUBLE, flipped, miller, phases))
    call ok(lamina_plan_restore_box(restarted, state))
    call ok(lamina_plan_order_parameter(context, restarted, s, positions, types, amplitudes))
    call expect(near(s, plain_s()), 's survives a flip and a restart')

    call ok(lamina_plan_set_box(plan, lamina_box(2*box%vectors)))
    call ok(lamina_plan_order_parameter(context, plan, s, 2*positions, types, amplitudes))
    call expect(near(s, plain_s()), 's in a box of twice the size')
    call refused(lamina_plan_follow_box(plan, box), 'box')
    call lamina_destroy(plan)
    call lamina_destroy(restarted)
  end subroutine

  subroutine umbrella()
    type(lamina_plan) :: plan
    type(lamina_potential) :: potential
    real(dp) :: forces(3, n), virial(3, 3), each(3, 3, n), s, energy

    call ok(lamina_plan_from_wave_vectors(context, plan, LAMINA_DOUBLE, box, q, phases))
    call ok(lamina_umbrella_create(potential, 10.0_dp, 0.4_dp))
    call ok(lamina_plan_biased_step(context, plan, forces, s, positions, types, amplitudes, &
                                    potential, energy, virial, each))
    call expect(near(s, plain_s()), 's of a biased step')
    call expect(near(energy, 5*(s - 0.4_dp)**2), 'the energy of the umbrella')
    call expect(all(near(forces, plain_forces(10*(s - 0.4_dp)))), 'the forces of the umbrella')
    call expect(all(near(virial, matmul(forces, transpose(positions)))), 'their virial')
    call expect(all(near(sum(each, dim=3), virial)), 'which is the sum over the particles')
    call refused(lamina_metadynamics_freeze(potential, 1), 'umbrella')
    call lamina_destroy(potential)
    call lamina_destroy(plan)
  end subroutine

  ! Leaves one hill on a node, in the middle of the grid.
  subroutine metadynamics()
    type(lamina_metadynamics_options) :: options
    type(lamina_plan) :: plan
    type(lamina_potential) :: potential, resumed
    integer(c_int64_t) :: nodes, count
    real(dp), allocatable :: saved(:)
    real(dp) :: forces(3, n), curve(2, 101), s, energy
    integer :: step

    options = lamina_metadynamics_options(s_min=plain_s() - 1, s_max=plain_s() + 1, sigma=0.1_dp, &
        height=0.25_dp, stride=2, bias_factor=5, kT=1, nodes=101, time_step=0.5_dp)
    call ok(lamina_plan_from_miller(context, plan, LAMINA_DOUBLE, box, miller, phases))
    call ok(lamina_metadynamics_create(context, potential, options))
    do step = 1, 6
      if (step == 3) call ok(lamina_metadynamics_freeze(potential, 1))
      call ok(lamina_plan_biased_step(context, plan, forces, s, positions, types, amplitudes, &
                                      potential, energy))
    end do
    call expect(near(energy, 0.25_dp), 'no hill is added while frozen')

    call ok(lamina_metadynamics_sizes(potential, nodes))
    call expect(nodes == 101, 'the nodes of the grid')
    call ok(lamina_metadynamics_sizes(potential, saved_numbers=count))
    allocate (saved(count))
    call ok(lamina_metadynamics_save(context, potential, saved))
    call ok(lamina_metadynamics_create(context, resumed, options))
    call ok(lamina_metadynamics_restore(context, resumed, saved))
    call ok(lamina_metadynamics_free_energy(context, resumed, curve))
    call expect(all(near(curve(1, [1, 51, 101]), s + [-1, 0, 1])), 'the first row is s')
    call expect(all(near(curve(2, :), 0.3125_dp*(1 - exp(-50*(curve(1, :) - s)**2)))), &
                'the free energy is minus the hill, times 5/4')
    call hills_file(resumed)
    call lamina_destroy(resumed)
    call lamina_destroy(potential)
    call lamina_destroy(plan)
  end subroutine

  subroutine hills_file(potential)
    type(lamina_potential), intent(in) :: potential
    character(200) :: path, line
    real(dp) :: hill(5)
    integer :: unit

    path = 'fortran hills'
    call ok(lamina_metadynamics_write_hills(context, potential, path))
    open (newunit=unit, file=path, status='old')
    line = '#'
    do while (line(1:1) == '#')
      read (unit, '(a)') line
    end do
    close (unit, status='delete')
    read (line, *) hill
    call expect(all(near(hill, [1.0_dp, plain_s(), 0.1_dp, 0.3125_dp, 5.0_dp])), 'the hills file')
    call refused(lamina_metadynamics_write_hills(context, potential, 'no folder/hills'), &
                 'no folder/hills', LAMINA_FILE_ERROR)
  end subroutine

  subroutine bad_input()
    type(lamina_plan) :: plan
    real(dp) :: forces(3, n), s

    call refused(lamina_plan_order_parameter(context, plan, s, positions, types, amplitudes), &
                 'plan = null')
    call refused(lamina_plan_from_miller(context, plan, LAMINA_DOUBLE, box, q), 'miller = float64')
    call refused(lamina_plan_from_miller(context, plan, LAMINA_DOUBLE, box, miller, phases > 0), &
                 'type')
    call ok(lamina_plan_from_miller(context, plan, LAMINA_DOUBLE, box, miller))
    call refused(lamina_plan_order_parameter(context, plan, s, transpose(positions), types, &
                                             amplitudes), 'positions')
    call refused(lamina_plan_order_parameter(context, plan, s, real(positions, c_float), types, &
                                             amplitudes), 'positions = float32')
    call refused(lamina_plan_forces(context, plan, forces(:, 2:), positions, types, amplitudes, &
                                    1.0_dp), 'forces')
    call lamina_destroy(plan)
  end subroutine

end program
