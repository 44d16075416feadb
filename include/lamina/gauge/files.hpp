#pragma once

// NERSC, ILDG, MILC and openQCD configuration files. Every call is collective, waits, and throws on
// all ranks alike.

#include <string>

#include <lamina/gauge/file_info.hpp>
#include <lamina/gauge/links.hpp>

namespace lamina::gauge {

/// The options of read and inspect.
struct ReadOptions {
  Storage storage = Storage::reals18;
  /// A 32-bit file is too far from SU(3) for 12 doubles, and for the fastest force in double,
  /// unless it is reunitarised.
  Projection projection = Projection::none;
  /// If given, the file must have these. A LIME file that states none needs them.
  Extents extents{};
  /// Turn off only to rescue a file whose writer is known to state a wrong checksum or plaquette,
  /// to leave its last LIME message open, or to store other matrices than SU(3) with no checksum.
  bool verify = true;
};

/// Reads and checks all but the links.
FileInfo inspect(const std::string& path, const ReadOptions& options = {},
                 const Communicator& communicator = {});

/// Recognises the format, and verifies the checksum, plaquette and link trace that the file states.
template <class Real, class Space>
Links<Real, Space> read(const Space& exec, const std::string& path, const ReadOptions& options = {},
                        const Distribution& distribution = {});

/// Replaces the file only once the new one is complete. Returns what it has stated in the file.
template <class Real, class Space>
FileInfo write(const Space& exec, const std::string& path, const Links<Real, Space>& links,
               const Encoding& encoding = {}, const Metadata& metadata = {});

}  // namespace lamina::gauge
