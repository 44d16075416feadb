#!/usr/bin/env bash
# Runs scripts/setup/adapt-libraries on libraries that were linked against a libc of the future.
# Exits with 77, for "skipped", on a system without patchelf or glibc.
set -euo pipefail
adapt=$(cd "$(dirname "$0")/../.." && pwd)/scripts/setup/adapt-libraries
{ command -v patchelf && getconf GNU_LIBC_VERSION; } >/dev/null || exit 77
export CXX=c++
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# Builds SYMBOL/library.so from SOURCE, which may use SYMBOL of version GLIBC_9.99.
build_library_that_needs() {
  local declaration="extern \"C\" long $1(const char*, char**, int)"
  mkdir "$1"
  echo "GLIBC_9.99 { $1; };" >versions
  $CXX -shared -fPIC -nostdlib -x c++ - -o future.so -Wl,-soname,libc.so.6,--version-script=versions \
    <<<"$declaration { return 0; }"
  $CXX -shared -fPIC -nostdlib -x c++ - -x none future.so -o "$1/library.so" \
    <<<"$declaration; $2"
}

echo "A symbol that the compatibility library defines is supplied"
build_library_that_needs __isoc23_strtol \
  'long parse(const char* text) { return __isoc23_strtol(text, nullptr, 10); }'
"$adapt" __isoc23_strtol
$CXX -x c++ - -x none "$work/__isoc23_strtol/library.so" -o program \
  <<<'long parse(const char*); int main() { return parse("42") != 42; }'
./program

echo "Any other is named, even if it is never called"
build_library_that_needs called 'long call() { return called(nullptr, nullptr, 0); }'
build_library_that_needs uncalled 'asm(".globl uncalled");'
for symbol in called uncalled; do
  if "$adapt" "$work/$symbol" 2>message; then exit 1; fi
  grep -E "undefined.*[ \`]${symbol}[,@]" message
done
