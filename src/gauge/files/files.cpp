#include <algorithm>
#include <cmath>
#include <filesystem>
#include <optional>

#include <lamina/gauge/files.hpp>

#include "gauge/fields/checks.hpp"
#include "gauge/files/stream.hpp"
#include "gauge/formats/header.hpp"
#include "gauge/formats/text.hpp"
#include "gauge/import_export/link_import.hpp"
#include "gauge/instantiate.hpp"
#include "gauge/observables/local_sums.hpp"

namespace lamina::gauge {
namespace files {

using detail::SharedArguments;
using detail::SharedFile;

/// A public call on a file, in whose name faults are reported.
struct Call {
  const char* function;
  std::filesystem::path path;
  const Communicator& communicator;

  [[noreturn]] void fail(const std::string& cause) const {
    detail::fail(function, "path", path, cause);
  }

  /// Runs work(shared), which must not communicate. A fault on any rank is thrown on all.
  template <class Work>
  void agree(const Work& work) const {
    detail::agree(communicator, function, [&](SharedArguments& shared) {
      try {
        work(shared);
      } catch (const FileFault& fault) {
        fail(fault.what());
      }
    });
  }

  /// Adds the file to what `work` throws.
  template <class Work>
  void naming_file(const Work& work) const {
    try {
      work();
    } catch (const Error& error) {
      const std::string message = error.what();
      const std::string own_name = std::string(function) + ": ";
      fail(message.substr(message.starts_with(own_name) ? own_name.size() : 0));
    }
  }

  /// The tally of all ranks, each of which runs `stream`.
  template <class Stream>
  Tally tally(Format format, const Stream& stream) const {
    Tally own;
    agree([&](SharedArguments& /*shared*/) { own = stream(); });
    Tally total;
    for (const Tally& part : communicator.gather(own)) total.add(format, part);
    return total;
  }
};

/// A file and its header, on this rank.
class InputFile {
 public:
  InputFile(const Call& call, const ReadOptions& options, SharedArguments& shared)
      : file(call.function, call.path, SharedFile::Mode::read, call.communicator),
        header(parse_header(source(), options.extents)) {
    if (options.verify && header.ends_inside_message) {
      throw FileFault(
          "the file is cut off: it ends inside a LIME message, so its last records are lost");
    }
    // Ranks may read copies of one file under different paths, so only the contents are compared.
    shared.add("options.verify", options.verify);
    shared.add_digest("the file's header", [&](detail::Digest& digest) {
      const FileInfo& info = header.info;
      digest.add(info.encoding.format).add(info.encoding.byte_order).add(site_bytes(info.encoding));
      digest.add(info.extents).add(info.has_site_list).add(header.data_offset);
      digest.add(info.checksum).add(info.plaquette).add(info.link_trace);
    });
  }

  Source source() const {
    return {static_cast<std::int64_t>(file.size()),
            [this](std::int64_t offset, char* bytes, std::int64_t count) {
              file.read(offset, std::as_writable_bytes(std::span(bytes, count)));
            }};
  }

  SharedFile file;
  Header header;
};

inline void verify_data(const Call& call, const Header& header, const Tally& tally) {
  const FileInfo& info = header.info;
  const Format format = info.encoding.format;
  if (info.checksum && *info.checksum != tally.checksum) {
    call.fail("the file is damaged: it states the checksum " + describe(format, *info.checksum) +
              ", but its links give " + describe(format, tally.checksum) +
              (header.surplus == 0
                   ? ""
                   : "; it is also " + std::to_string(header.surplus) +
                         " bytes too long for dimensions " + describe(info.extents) + " with " +
                         describe(info.encoding)));
  }
  if (tally.first_fault >= 0) {
    call.fail("the file is damaged: a link of site " + std::to_string(tally.first_fault) +
              " is not finite");
  }
}

/// Zeros from an interrupted copy, or bytes read in the wrong way, are far from unitary.
inline void verify_unvouched(const Call& call, const FileInfo& info, double distance) {
  if (info.checksum || info.plaquette || distance <= detail::nearly_unitary) return;
  call.fail(
      "the file is damaged or not what its header says: it has no checksum or plaquette, and read "
      "as " +
      describe(info.extents) + " with " + describe(info.encoding) + " its links lie " +
      decimal(distance) + " from SU(3); if they should, turn options.verify off");
}

struct Means {
  double plaquette;
  double link_trace;
};

/// Over all ranks, after prepare_loop_sums.
template <class Real, class Space>
Means measure_means(const Call& call, const Space& exec, detail::LinkField<Real, Space>& links) {
  const auto deficits = detail::local_plaquette_deficits(exec, links);
  std::array sums{deficits[0], deficits[1], detail::local_link_trace(exec, links)};
  call.naming_file([&] { links.sum_and_require_sound(call.function, sums); });
  const auto sites = static_cast<double>(links.lattice.volume());
  return {1 - (sums[0] + sums[1]) / (6 * sites), sums[2] / (12 * sites)};
}

template <class Real, class Space>
void verify_means(const Call& call, const Header& header, const Space& exec,
                  detail::LinkField<Real, Space>& links) {
  const FileInfo& info = header.info;
  if (!info.plaquette && !info.link_trace) return;
  const auto verify = [&](const std::string& name, std::optional<double> stated, double measured,
                          double tolerance) {
    // Links that are not unitary can give large means, whose rounding is as much larger.
    if (!stated || std::abs(*stated - measured) <= tolerance * std::max(1.0, std::abs(*stated)))
      return;
    call.fail("the header states the " + name + " " + decimal(*stated) + ", but the links give " +
              decimal(measured));
  };
  const Means means = measure_means(call, exec, links);
  verify("plaquette", info.plaquette, means.plaquette, header.plaquette_tolerance);
  verify("link trace", info.link_trace, means.link_trace, header.link_trace_tolerance);
}

/// Waits, and throws on all ranks if a kernel has spoilt the links.
template <class Real, class Space>
void require_sound(const Call& call, const Space& exec, detail::LinkField<Real, Space>& links) {
  exec.fence(call.function);
  call.naming_file([&] { links.sum_and_require_sound(call.function); });
}

}  // namespace files

FileInfo inspect(const std::string& path, const ReadOptions& options,
                 const Communicator& communicator) {
  const files::Call call{"lamina::gauge::inspect", path, communicator};
  FileInfo info;
  call.agree([&](files::SharedArguments& shared) {
    info = files::InputFile(call, options, shared).header.info;
  });
  return info;
}

template <class Real, class Space>
Links<Real, Space> read(const Space& exec, const std::string& path, const ReadOptions& options,
                        const Distribution& distribution) {
  const files::Call call{"lamina::gauge::read", path, distribution.communicator};
  std::unique_ptr<files::InputFile> input;
  detail::Owned<detail::LinkField<Real, Space>> state(call.communicator);
  double anisotropy = 1;
  call.agree([&](files::SharedArguments& shared) {
    input = std::make_unique<files::InputFile>(call, options, shared);
    anisotropy = files::stated_anisotropy(input->header.info);
    call.naming_file([&] {
      detail::require_anisotropy<Real>(call.function, anisotropy);
      state.emplace(exec,
                    detail::LocalLattice::make(input->header.info.extents, distribution, shared),
                    options.storage);
    });
    shared.add("the file's anisotropy", anisotropy);
    shared.add("options.storage", options.storage);
    shared.add("options.projection", options.projection);
  });
  auto& field = *state;
  auto links = detail::Internals::make<Links<Real, Space>>(std::move(state));
  files::Header header = input->header;
  FileInfo& info = header.info;
  if (!options.verify) {
    info.checksum.reset();
    info.plaquette.reset();
    info.link_trace.reset();
  }

  const files::Tally tally = call.tally(info.encoding.format, [&] {
    if (info.plaquette || info.link_trace) detail::prepare_loop_sums(exec, field);
    files::SiteOrder order(field.lattice.decomposition());
    if (info.has_site_list) {
      order.read_site_list(input->source(), header.site_list_offset, info.encoding.byte_order);
    }
    return files::LinkStream<Real, Space>(exec, input->file, info.encoding, header.data_offset,
                                          order)
        .read(links);
  });
  files::verify_data(call, header, tally);
  const double distance = detail::largest_over_ranks(field.lattice, field.measure_distance(exec));
  if (options.verify) files::verify_unvouched(call, info, distance);

  const bool projects = options.projection == Projection::reunitarize;
  const bool has_dropped_rows = options.storage == Storage::reals12;
  if (has_dropped_rows && !projects)
    call.naming_file([&] { detail::require_two_rows_suffice<Real>(call.function, distance); });
  field.mark_finished(has_dropped_rows ? 0 : distance);
  // The header describes the links as stored. Only this close to SU(3) do two rows stand for three.
  constexpr double negligible = 1e-6;
  if (has_dropped_rows && projects && distance > negligible) {
    ReadOptions with_third_rows = options;
    with_third_rows.storage = Storage::reals18;
    read<Real>(exec, path, with_third_rows, distribution);
  } else {
    files::verify_means(call, header, exec, field);
  }
  if (projects) {
    field.reunitarize(exec);
    files::require_sound(call, exec, field);
  }
  field.anisotropy = anisotropy;
  return links;
}

template <class Real, class Space>
FileInfo write(const Space& exec, const std::string& path, const Links<Real, Space>& links,
               const Encoding& encoding, const Metadata& metadata) {
  const Communicator& communicator = detail::ranks_of(links);
  const files::Call call{"lamina::gauge::write", path, communicator};
  const bool states_means = encoding.format == Format::nersc;
  FileInfo info;
  call.agree([&](files::SharedArguments& shared) {
    auto& field = detail::usable_links(call.function, links);
    info.encoding = files::checked_encoding(encoding, 8 * sizeof(Real), metadata);
    info.extents = field.lattice.extents();
    info.metadata = metadata;
    files::state_anisotropy(info, field.anisotropy);
    if (states_means) detail::prepare_loop_sums(exec, field);
    shared.add("encoding.format", encoding.format);
    shared.add("encoding.precision", info.encoding.precision);
    shared.add("encoding.rows", encoding.rows);
    shared.add("encoding.byte_order", encoding.byte_order);
  });
  if (states_means) {
    const files::Means means = files::measure_means(call, exec, detail::field_of(links));
    if (!std::isfinite(means.plaquette + means.link_trace))
      call.fail("the plaquette of the links is not finite");
    info.plaquette = means.plaquette;
    info.link_trace = means.link_trace;
  } else {
    files::require_sound(call, exec, detail::field_of(links));
  }
  // Rank 0 writes the header, so its metadata decides where the links start.
  const auto data_offset = communicator.gather(std::ssize(files::compose_frame(info).head)).front();

  detail::SharedFile file(call.function, path, detail::SharedFile::Mode::replace, communicator);
  const files::Tally tally = call.tally(encoding.format, [&] {
    const files::SiteOrder order(links.lattice().decomposition());
    return files::LinkStream<Real, Space>(exec, file, info.encoding, data_offset, order)
        .write(links);
  });
  if (tally.first_fault >= 0) {
    call.fail(files::describe(info.encoding) + " cannot hold the links of site " +
              std::to_string(tally.first_fault) + ": they are not finite" +
              (encoding.rows == 2 ? " or not in SU(3)" : ""));
  }
  info.checksum = tally.checksum;
  call.agree([&](files::SharedArguments& /*shared*/) {
    if (communicator.rank() != 0) return;
    const files::Frame frame = files::compose_frame(info);
    file.write(0, std::as_bytes(std::span(frame.head)));
    file.write(data_offset + links.lattice().volume() * files::site_bytes(info.encoding),
               std::as_bytes(std::span(frame.tail)));
  });
  file.commit();
  return info;
}

#define LAMINA_INSTANCE(Real, Space)                                                      \
  template Links<Real, Space> read<Real, Space>(const Space&, const std::string&,         \
                                                const ReadOptions&, const Distribution&); \
  template FileInfo write(const Space&, const std::string&, const Links<Real, Space>&,    \
                          const Encoding&, const Metadata&);
LAMINA_GAUGE_INSTANCES
#undef LAMINA_INSTANCE

}  // namespace lamina::gauge
