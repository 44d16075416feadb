#!/usr/bin/env bash
# Plays the command that it is linked as, for deps_test.sh. $SYSTEM/usable lists what CMake finds.
set -eu
name=${0##*/}
arguments=$*
echo "$name $arguments" >>"$SYSTEM/calls"

case "$name $arguments" in
  'id -u') echo "${USER_ID:-1000}" ;;
  'id -un') echo someone ;;
  nproc*) echo 1 ;;
  python3*sysconfig*) touch "$SYSTEM/Python.h" && echo "$SYSTEM" ;;
  python3*scipy*) exit 1 ;;
  'cmake --version') echo 'cmake version 4.4.0' ;;
  cmake*-DREQUIREMENT=*) [ -e "$SYSTEM/usable/${arguments##*=}" ] ;;
  sudo*)
    [ -n "${SUDO_AGREES:-}" ] || exit 1
    [ "$1" != -n ] || shift
    USER_ID=0 exec "$@"
    ;;
  'apt-get update'*) [ "${USER_ID:-}" = 0 ] ;;
  'apt-get install'*)
    [ "${USER_ID:-}" = 0 ]
    [[ $* != *zlib1g-dev* ]] || touch "$SYSTEM/usable/zlib"
    [[ $* != *libopenmpi-dev* ]] || touch "$SYSTEM/usable/mpi"
    ;;
  apt-get*indextargets*) [ -z "${DEBIAN_MIRROR:-}" ] || echo "$DEBIAN_MIRROR" ;;
  apt-get*download*) exit 100 ;;
  apt-cache*policy*) echo "  Candidate: ${KOKKOS_VERSION:-1.0}" ;;
  'dpkg --compare-versions'*) printf '%s\n' "$4" "$2" | sort -VC ;;
  dpkg-query*) exit 1 ;;
esac
