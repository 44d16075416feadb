// A program with a Kokkos of its own loads a plug-in that holds Lamina, and unloads it again.
#include <dlfcn.h>

#include <Kokkos_Core.hpp>
#include <cstdio>

int main(int /*argc*/, char** argv) {
  const Kokkos::ScopeGuard kokkos;
  for (int round = 0; round < 2; ++round) {
    void* plugin = dlopen(argv[1], RTLD_NOW);
    if (plugin == nullptr) return std::puts(dlerror());
    const auto call = reinterpret_cast<double (*)()>(dlsym(plugin, "sum_of_halves"));
    if (call() != 500 || dlclose(plugin) != 0) return 1;
  }
}
