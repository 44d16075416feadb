#!/usr/bin/env bash
# Runs a copy of scripts/deps on pretend systems, whose PATH holds basic utilities and fakes.
# It needs no network and installs nothing.
#
#   unit_tests/adoption/deps_test.sh
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
system=$work/system
mkdir "$work/utilities"
for utility in awk bash cat cut dirname env find grep mkdir mktemp paste realpath rm sed sort touch true; do
  ln -s "$(type -P $utility)" "$work/utilities"
done

add_commands() {
  for name in "$@"; do ln -s "$here/deps_fakes.sh" "$system/bin/$name"; done
}

take_away() {
  for name in "$@"; do rm -f "$system/usable/$name" "$system/bin/$name"; done
}

# Begins a case: an ordinary user with neither apt nor sudo, who has all that the tests need.
given() {
  echo "$1"
  rm -rf "$system"
  mkdir -p "$system"/{bin,usable,lamina}
  cp -R "$here/../../scripts" "$system/lamina"
  (cd "$system/usable" && touch compiler kokkos zlib random123 mpi fftw fortran cli11 googletest benchmark json)
  add_commands id cmake ninja git nproc pkg-config python3
  settings=()
}

given_apt() {
  given "$1"
  add_commands apt-get apt-cache dpkg dpkg-query
}

fail() {
  echo "FAILED: $1. The output, and the fakes that were called:"
  cat "$system/output" "$system/calls"
  exit 1
}

# Runs one of the scripts and checks whether it "succeeds" or "fails".
expect() {
  local wanted=$1 script=$2 outcome=succeeds
  shift 2
  : >"$system/calls"
  env -i PATH="$system/bin:$work/utilities" SYSTEM="$system" "${settings[@]}" \
    "$system/lamina/scripts/$script" "$@" >"$system/output" 2>&1 || outcome=fails
  [ $outcome = "$wanted" ] || fail "$script $outcome"
}

says() { grep -qE -- "$1" "$system/output" || fail "it does not say '$1'"; }
never_says() { ! grep -qE -- "$1" "$system/output" || fail "it says '$1'"; }
calls() { grep -qE -- "$1" "$system/calls" || fail "it does not call '$1'"; }
never_calls() { ! grep -qE -- "$1" "$system/calls" || fail "it calls '$1'"; }

given "Without apt, the user's own tools are enough"
expect succeeds deps

given "Without apt, it names what is missing and where to get it"
take_away cli11 json kokkos
expect fails deps
says 'conda install .* cli11 nlohmann_json$'
says 'spack install kokkos'
says Kokkos_ROOT
never_says 'apt-get|zlib|not found'

given "Without CMake, it does not blame the compiler"
take_away cmake
add_commands c++
expect fails deps
says 'CMake 4.4'
never_says compiler

given "Only the simulated preset needs Boost, and only the benchmarks compare.py"
expect fails build simulated
says Boost.Context
settings=(LAMINA_COMPARE_PY="$system/absent")
expect fails bench
says compare.py
expect succeeds build host

given "The examples build without what only the tests need"
take_away googletest
expect succeeds build host lamina_example_reduce_demo
calls 'DLAMINA_BUILD_TESTS=OFF'
expect fails build host
take_away cli11
expect fails build host lamina_example_reduce_demo

given_apt "Without sudo, it gives the apt command"
take_away zlib
expect fails deps
says 'apt-get install zlib1g-dev$'
never_calls '^apt-get (update|install)'

given_apt "A sudo that refuses stops nothing when only MPI is missing, and asks for no password"
add_commands sudo
take_away mpi
expect succeeds deps
says 'without MPI'
never_calls '^sudo [^-]'

given_apt "A sudo that agrees installs just what is missing"
add_commands sudo
settings=(SUDO_AGREES=yes)
take_away zlib
expect succeeds deps
calls '^apt-get install .*recommends zlib1g-dev$'

given_apt "Root gets Open MPI where there is no MPI"
settings=(USER_ID=0)
take_away mpi
expect succeeds deps
calls '^apt-get install .*libopenmpi-dev'

given_apt "Root never gets Open MPI beside another MPI, usable or not"
settings=(USER_ID=0)
add_commands mpiexec
expect succeeds deps
never_calls '^apt-get'
take_away mpi
expect succeeds deps
never_calls '^apt-get'

given_apt "With no Debian mirror, an old Kokkos in the system's archive is refused"
settings=(KOKKOS_VERSION=3.4.01-2)
take_away kokkos
expect fails deps
says 'libkokkos-dev 3.4.01-2'
says 'conda install .*kokkos'
never_calls 'download|/sid/'

given_apt "With no Debian mirror, a recent one is taken"
settings=(KOKKOS_VERSION=4.7.01-1)
take_away kokkos
expect fails deps # The fake apt downloads nothing.
calls '/system/.* download .*libkokkos-dev'

given_apt "A folder of the earlier layout is set up afresh, and a failed set-up is tried again"
settings=(KOKKOS_VERSION=5.2.2-1 DEBIAN_MIRROR=file:/mirror)
take_away kokkos
prefix=$(realpath -m "$system/lamina/build/deps/default")
mkdir -p "$prefix/runtime"
echo "$prefix" >"$prefix/unpacked-at"
for _ in first second; do
  expect fails deps
  calls '/sid/.* download .*libkokkos-dev'
  [ ! -e "$prefix" ] || fail "it leaves $prefix behind"
done
grep -q ' file:/mirror sid ' "${prefix%/*}/apt/sid/sources.list" ||
  fail "it ignores the system's mirror"
