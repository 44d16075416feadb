// What Debian unstable's Kokkos takes from a newer glibc and libstdc++ than Debian 12 has.
// adapt-libraries builds this file, and gives each symbol the version that Kokkos asks for.
#include <algorithm>
#include <cstring>
#include <iostream>  // Sets up the standard streams when this library is loaded.
#include <vector>

// C23's strtol differs only in that it also reads the prefix "0b". The older one is declared
// by its symbol, since newer headers would redirect it to this one.
long c17_strtol(const char* text, char** end, int base) asm("strtol");
long c23_strtol(const char* text, char** end, int base) asm("__isoc23_strtol");
long c23_strtol(const char* text, char** end, int base) { return c17_strtol(text, end, base); }

// std::ios_base_library_init
void initialize_streams() asm("_ZSt21ios_base_library_initv");
void initialize_streams() {}

// std::string::_M_replace_cold, which replaces part of a string with text from the same string.
void replace_overlapping(void*, char*, std::size_t, const char*, std::size_t, std::size_t) asm(
    "_ZNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE15_M_replace_coldEPcmPKcmm");
void replace_overlapping(void* /*string*/, char* part, std::size_t old_size, const char* text,
                         std::size_t new_size, std::size_t tail_size) {
  const std::vector<char> saved(text, text + new_size);
  std::memmove(part + new_size, part + old_size, tail_size);
  std::copy(saved.begin(), saved.end(), part);
}
