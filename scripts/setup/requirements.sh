# shellcheck shell=bash
# Tells which requirements are usable, and how to get the others. requirements.txt lists them.
# Usable means that the build would find it, whichever package manager it came from.
# Probes write to $PROBE_FOLDER.

setup=$(dirname "${BASH_SOURCE[0]}")

has_command() { command -v "$1" >/dev/null; }

# Prints one column of the table (what, apt, conda or spack) for the given requirements.
look_up() {
  local -A columns=([what]=2 [apt]=3 [conda]=4 [spack]=5)
  local column=${columns[$1]}
  shift
  awk -F ' *[|] *' -v names=" $* " -v column="$column" \
    'index(names, " " $1 " ") && $column != "" && !seen[$column]++ { print $column }' \
    "$setup/requirements.txt" | paste -sd ' '
}

python_with_scipy() {
  local python
  for python in python3 /usr/bin/python3; do
    "$python" -c 'import scipy' 2>/dev/null && echo "$python" && return
  done
  return 1
}

cmake_is_recent() { [[ $(cmake --version) =~ version\ (4\.([4-9]|[1-9][0-9])|[5-9]\.) ]]; }

clang_links_with() { clang++ "$1" -x c++ - -o "$PROBE_FOLDER/program" <<<'int main() {}'; }

cmake_finds() { cmake -S "$setup/probe" -B "$PROBE_FOLDER/build" -G Ninja -DREQUIREMENT="$1"; }

has_compiler() {
  if cmake_is_recent && has_command ninja; then
    cmake_finds compiler
  else
    [ -n "${CXX:-}" ] || has_command c++ || has_command g++ || has_command clang++
  fi
}

# CMake remembers a failed search for the compiler or MPI.
forget_probes() { rm -rf "$PROBE_FOLDER/build"; }

is_usable() {
  case $1 in
    cmake) cmake_is_recent ;;
    compiler) has_compiler ;;
    ninja | git | pkg-config | patchelf | clang-format | clang-tidy-22 | shellcheck | doxygen) has_command "$1" ;;
    clang) clang_links_with -fopenmp ;;
    sanitizers) clang_links_with -fsanitize=address ;;
    venv) python3 -c 'import ensurepip' ;;
    python_headers) [ -f "$(python3 -c 'import sysconfig; print(sysconfig.get_path("include"))')/Python.h" ] ;;
    scipy) python_with_scipy ;;
    compare) [ -f "${LAMINA_COMPARE_PY:-/usr/share/benchmark/compare.py}" ] ;;
    *) cmake_finds "$1" ;;
  esac >/dev/null 2>&1
}

unusable_among() {
  local name
  for name in "$@"; do is_usable "$name" || echo "$name"; done
}

# Even an MPI that CMake cannot use counts, since a second one would take over its commands.
has_other_mpi() {
  local name path
  [ -z "${MPI_HOME:-}${MPI_ROOT:-}${I_MPI_ROOT:-}" ] || return 0
  for name in mpicc mpicxx mpiexec mpirun; do
    path=$(command -v $name) || continue
    [[ $(dpkg-query -S "$(realpath "$path")" 2>/dev/null) == *openmpi*:* ]] || return 0
  done
  return 1
}

# The first argument is "yes" if apt may yet provide them.
explain_missing() {
  local suggest_apt=$1 name packages
  shift
  echo "deps: these are missing:"
  for name in "$@"; do echo "  - $(look_up what "$name")"; done
  echo "Load a module, add an installation to PATH and CMAKE_PREFIX_PATH, or get them from one of:"
  if [ "$suggest_apt" = yes ] && has_command apt-get; then
    echo "  apt, as root:  apt-get install $(look_up apt "$@")"
  fi
  packages=$(look_up conda "$@")
  [ -z "$packages" ] || echo "  conda-forge:   conda install -c conda-forge $packages"
  packages=$(look_up spack "$@")
  [ -z "$packages" ] || echo "  Spack:         spack install $packages && spack load $packages"
} >&2

explain_missing_kokkos() {
  cat <<'TEXT'
deps: CMake finds no host build of Kokkos 4.5 or later. Get one from any of:
  conda-forge:   conda install -c conda-forge 'kokkos>=4.5' && export Kokkos_ROOT=$CONDA_PREFIX
  Spack:         spack install kokkos+openmp && spack load kokkos
  its sources:   cmake -S kokkos -B kokkos/build -DCMAKE_BUILD_TYPE=Release -DKokkos_ENABLE_OPENMP=ON \
                   -DCMAKE_POSITION_INDEPENDENT_CODE=ON -DCMAKE_INSTALL_PREFIX=$HOME/kokkos-host
                 cmake --build kokkos/build --target install && export Kokkos_ROOT=$HOME/kokkos-host
For a CUDA build of Kokkos, use the preset "cuda"; see docs/building.md.
TEXT
} >&2
