// What `plugin load` calls.
#include <error.h>
#include <library.h>

#include "fix_lamellar.hpp"

namespace {

/// The record that LAMMPS's manual describes. LAMMPS installs no header for it.
struct PluginRecord {
  const char* lammps_version;
  const char* style;
  const char* name;
  const char* description;
  const char* author;
  LAMMPS_NS::Fix* (*create)(LAMMPS_NS::LAMMPS*, int, char**);
  void* handle;
};

LAMMPS_NS::Fix* create_fix(LAMMPS_NS::LAMMPS* engine, int count, char** arguments) {
  if (lammps_extract_setting(engine, "tagint") != sizeof(LAMMPS_NS::tagint))
    engine->error->all(FLERR,
                       "Fix lamina/lamellar was built for other integer sizes than this LAMMPS; "
                       "set LAMINA_LAMMPS_SIZES");
  return new lamina::lammps::FixLamellar(engine, count, arguments);
}

}  // namespace

extern "C" [[gnu::visibility("default")]] void lammpsplugin_init(void* engine, void* handle,
                                                                 void* register_style) {
  PluginRecord record{LAMINA_LAMMPS_VERSION,
                      "fix",
                      "lamina/lamellar",
                      "Umbrella and metadynamics in the lamellar order parameter",
                      "Lamina",
                      create_fix,
                      handle};
  reinterpret_cast<void (*)(PluginRecord*, void*)>(register_style)(&record, engine);
}
