! Contexts, errors and reductions, on every kind of array that Fortran can pass.
module two_equal_ranks
  use checks
  implicit none

contains

  integer(c_int) function gather(all, own, bytes, data) bind(c)
    integer(c_int), value :: bytes
    integer(c_int8_t), intent(out) :: all(bytes, 2)
    integer(c_int8_t), intent(in) :: own(bytes)
    integer(c_int), intent(in) :: data
    all = spread(own, 2, 2)
    gather = data
  end function

  integer(c_int) function add_up(values, count, data) bind(c)
    integer(c_int), value :: count
    real(c_double), intent(inout) :: values(count)
    integer(c_int), intent(in) :: data
    values = 2*values
    add_up = data
  end function

end module

program test_core
  use checks
  use two_equal_ranks
  implicit none
  type(lamina_context) :: context
  real(dp) :: total

  call ok(lamina_context_create(context))
  call sections()
  call empty_sections(3)
  call members()
  call element_types()
  call columns()
  call fixed_point()
  call bad_arrays()
  call own_collectives()
  call version()
  call ok(lamina_wait(context))

  call lamina_destroy(context)
  call refused(lamina_wait(context), 'context = null')
  call lamina_destroy(context)

  call ok(lamina_context_create(context, stream=c_null_ptr))
  call lamina_finalize()
  call refused(lamina_sum(context, total, [1.0_dp]), 'stopped')
  call finish()

contains

  subroutine sections()
    real(dp) :: table(7, 5), before(7, 5), results(3)

    table = reshape(scattered(35, 1), shape(table))
    call ok(lamina_sum(context, results(1), table(:, 2)))
    call ok(lamina_sum(context, results(2), table(3, :)))
    call ok(lamina_dot(context, results(3), table(7:1:-3, 1), table(2, 1:5:2)))
    call expect(near(results(1), sum(table(:, 2))), 'the sum of a column')
    call expect(near(results(2), sum(table(3, :))), 'the sum of a row')
    call expect(near(results(3), dot_product(table(7:1:-3, 1), table(2, 1:5:2))), &
                'a dot product with a negative stride')

    before = table
    call ok(lamina_scale(context, table(4, 5:1:-2), 3.0_dp))
    before(4, 5:1:-2) = 3*before(4, 5:1:-2)
    call expect(all(near(table, before)), 'scaling changes the section alone')
  end subroutine

  subroutine empty_sections(first)
    integer, intent(in) :: first
    real(dp) :: table(4, 3), sums(3)
    integer :: last

    table = 1
    do last = first - 1, first - 3, -1
      sums = 1
      call ok(lamina_sum_columns(context, sums, table(first:last, :)))
      call expect(all(near(sums, 0.0_dp)), 'the columns of no rows add up to 0')
    end do
    total = 1
    call ok(lamina_sum(context, total, table(first:first - 1, 1)))
    call expect(near(total, 0.0_dp), 'nothing adds up to 0')
  end subroutine

  subroutine members()
    type atom
      integer(c_int16_t) :: tag
      real(dp) :: velocity(3), mass
    end type
    type(atom) :: atoms(4)
    integer :: i

    atoms = [(atom(int(i, c_int16_t), [1, 2, 3]*real(i, dp), 10.0_dp*i), i=1, 4)]
    call ok(lamina_dot(context, total, atoms%mass, atoms%velocity(2)))
    call expect(near(total, 600.0_dp), 'a dot product of members')
    call ok(lamina_scale(context, atoms%mass, 0.5_dp))
    call expect(all(near(atoms%mass, [5, 10, 15, 20]*1.0_dp)), 'a member is scaled')
    call expect(all(atoms%tag == [1, 2, 3, 4]), 'the other members stay')
    call refused(lamina_sum(context, total, atoms%tag), 'x = int16')
  end subroutine

  subroutine element_types()
    complex(dp) :: z(2), product
    complex(c_float) :: narrow_product
    real(c_float) :: narrow
    integer(c_int64_t) :: wide

    z = [(1, 2), (3, -1)]
    call ok(lamina_dot(context, product, z, z(2:1:-1)*(0, 1)))
    call expect(near(product, (0.0_dp, 2.0_dp)), 'a complex dot product conjugates x')
    call ok(lamina_sum(context, narrow_product, cmplx(z, kind=c_float)))
    call expect(near(cmplx(narrow_product, kind=dp), (4.0_dp, 1.0_dp)), 'a sum of complex floats')
    call ok(lamina_sum(context, narrow, [0.5_c_float, 0.25_c_float]))
    call expect(near(real(narrow, dp), 0.75_dp), 'a sum of floats')
    call ok(lamina_sum(context, wide, [huge(1_c_int32_t), huge(1_c_int32_t), -1_c_int32_t]))
    call expect(wide == 2_c_int64_t**32 - 3, 'a sum of integers beyond 32 bits')
  end subroutine

  subroutine columns()
    real(dp) :: table(5, 3), sums(5)

    table = reshape(scattered(15, 2), shape(table))
    call ok(lamina_sum_columns(context, sums(1:2), table))
    call expect(all(near(sums(1:2), sum(table(:, 1:2), dim=1))), 'the sums of the first columns')
    call ok(lamina_sum_columns(context, sums, transpose(table)))
    call expect(all(near(sums, sum(table, dim=2))), 'the sums of the rows')
  end subroutine

  subroutine fixed_point()
    integer(c_int64_t) :: fixed(2)
    real(dp) :: decoded(2)

    call ok(lamina_to_fixed_point(context, fixed, [1.5_dp, -0.25_dp]))
    call expect(all(fixed == [6, -1]*2_c_int64_t**30), 'fixed point counts in 2**-32')
    call ok(lamina_from_fixed_point(context, decoded(2:1:-1), fixed))
    call expect(all(near(decoded, [-0.25_dp, 1.5_dp])), 'fixed point is decoded')
  end subroutine

  subroutine bad_arrays()
    real(dp) :: table(2, 3), deep(1, 1, 1, 1, 1, 1, 2)

    table = 1
    deep = 1
    total = 7
    call refused(lamina_sum(context, total, [.true.]), 'type')
    call refused(lamina_sum(context, total, ['words']), 'type')
    call refused(lamina_sum(context, total, [1_c_int8_t]), 'type')
    call refused(lamina_sum(context, total, [context]), 'type')
    call refused(lamina_sum(context, total, table), 'must have 1 axes')
    call refused(lamina_sum(context, total, deep), 'rank = 7')
    call refused(lamina_dot(context, total, table(:, 1), table(1, :)), 'dot')
    call assumed_size(table)
    call expect(near(total, 7.0_dp), 'a refused call leaves its result alone')
  end subroutine

  subroutine assumed_size(x)
    real(dp), intent(in) :: x(*)
    call refused(lamina_sum(context, total, x), 'no extents')
  end subroutine

  subroutine own_collectives()
    type(lamina_context) :: pair
    integer(c_int), target, volatile :: callback_status

    callback_status = 0
    call ok(lamina_context_create(pair))
    call refused(lamina_use_collectives(pair, lamina_collectives(rank=0, size=2)), 'gather')
    call ok(lamina_use_collectives(pair, lamina_collectives(0, 2, c_funloc(gather), &
        c_funloc(add_up), c_loc(callback_status))))
    call ok(lamina_sum(pair, total, [1.0_dp, 2.0_dp]))
    call expect(near(total, 6.0_dp), 'a sum over two equal ranks')
    callback_status = 1
    call refused(lamina_sum(pair, total, [1.0_dp]), 'failed', LAMINA_COMMUNICATION_ERROR)
    call lamina_destroy(pair)
  end subroutine

  subroutine version()
    character(20) :: text
    integer :: number

    number = lamina_version
    write (text, '(i0, 2(".", i0))') number/10000, mod(number/100, 100), mod(number, 100)
    call expect(text == lamina_version_string, 'the version is the same as a number and as text')
  end subroutine

end program
