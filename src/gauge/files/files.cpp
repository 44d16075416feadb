#include <algorithm>
#include <cmath>
#include <filesystem>
#include <optional>

#include <lamina/gauge/files.hpp>
#include <lamina/gauge/observables.hpp>

#include "core/agreement.hpp"
#include "gauge/files/header.hpp"
#include "gauge/files/stream.hpp"
#include "gauge/files/text.hpp"
#include "gauge/instantiate.hpp"
#include "gauge/link_field.hpp"

namespace lamina::gauge {
namespace files {

using detail::Setting;
using detail::SharedFile;

/// A file holds plain links, so their anisotropy travels beside them.
constexpr const char* anisotropy_key = "LAMINA_ANISOTROPY";

/// A public call on a file, in whose name faults are reported.
struct Call {
  const char* function;
  std::filesystem::path path;
  const Communicator& communicator;

  [[noreturn]] void fail(const std::string& cause) const {
    detail::fail(function, "path", path, cause);
  }

  /// Runs `work`, which must not communicate. A fault on any rank is thrown on all.
  template <class Work>
  void agree(const Work& work) const {
    communicator.agree([&] {
      try {
        work();
      } catch (const FileFault& fault) {
        fail(fault.what());
      }
    });
  }

  /// Returns work(), which throws on all ranks or none, and adds the file to what it throws.
  template <class Work>
  auto naming_file(const Work& work) const {
    try {
      return work();
    } catch (const Error& error) {
      fail(error.what());
    }
  }

  /// The tally of all ranks, each of which runs `stream`.
  template <class Stream>
  Tally tally(Format format, const Stream& stream) const {
    Tally own;
    agree([&] { own = stream(); });
    Tally total;
    for (const Tally& part : communicator.gather(own)) total.add(format, part);
    return total;
  }
};

/// Ranks may read copies of one file under different paths, so only the contents can be compared.
inline detail::Digest digest_of(const Header& header) {
  const FileInfo& info = header.info;
  detail::Digest digest;
  digest.add(info.encoding.format).add(info.encoding.byte_order).add(site_bytes(info.encoding));
  digest.add(info.extents).add(info.has_site_list).add(header.data_offset);
  digest.add(info.checksum).add(info.plaquette).add(info.link_trace);
  return digest.add(info.metadata.contains(anisotropy_key));
}

class InputFile {
 public:
  InputFile(const Call& call, const Extents& expected)
      : file(call.function, call.path, SharedFile::Mode::read, call.communicator) {
    call.agree([&] { header = parse_header(source(), expected); });
    require_same(call.communicator, call.function, Setting{"the file's header", digest_of(header)});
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

inline void record_anisotropy(FileInfo& info, double anisotropy) {
  info.metadata.erase(anisotropy_key);
  if (anisotropy == 1) return;
  if (info.encoding.format == Format::milc) {
    throw FileFault("a MILC file cannot hold the anisotropy " + decimal(anisotropy) +
                    ": set it to 1 first, or choose another format");
  }
  info.metadata[anisotropy_key] = decimal(anisotropy);
}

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

template <class Real, class Space>
void verify_means(const Call& call, const Header& header, const Space& exec,
                  const Links<Real, Space>& links) {
  const auto verify = [&](const std::string& name, double stated, double measured,
                          double tolerance) {
    // Links that are not unitary can give large means, whose rounding is as much larger.
    if (std::abs(stated - measured) <= tolerance * std::max(1.0, std::abs(stated))) return;
    call.fail("the header states the " + name + " " + decimal(stated) + ", but the links give " +
              decimal(measured));
  };
  const FileInfo& info = header.info;
  if (info.plaquette)
    verify("plaquette", *info.plaquette, plaquette(exec, links), header.plaquette_tolerance);
  if (info.link_trace)
    verify("link trace", *info.link_trace, link_trace(exec, links), header.link_trace_tolerance);
}

}  // namespace files

FileInfo inspect(const std::string& path, const ReadOptions& options,
                 const Communicator& communicator) {
  return files::InputFile({"lamina::gauge::inspect", path, communicator}, options.extents)
      .header.info;
}

template <class Real, class Space>
Links<Real, Space> read(const Space& exec, const std::string& path, const ReadOptions& options,
                        const Distribution& distribution) {
  const files::Call call{"lamina::gauge::read", path, distribution.communicator};
  require_same(call.communicator, call.function, files::Setting{"options.verify", options.verify},
               files::Setting{"options.projection", options.projection});
  const files::InputFile input(call, options.extents);
  files::Header header = input.header;
  FileInfo& info = header.info;
  if (!options.verify) {
    info.checksum.reset();
    info.plaquette.reset();
    info.link_trace.reset();
  }
  auto links = call.naming_file([&] {
    return Links<Real, Space>(exec, Lattice(info.extents, distribution), options.storage);
  });

  const files::Tally tally = call.tally(info.encoding.format, [&] {
    files::SiteOrder order(links.lattice().decomposition());
    if (info.has_site_list) {
      order.read_site_list(input.source(), header.site_list_offset, info.encoding.byte_order);
    }
    return files::LinkStream<Real, Space>(exec, input.file, info.encoding, header.data_offset,
                                          order)
        .read(links);
  });
  files::verify_data(call, header, tally);

  const bool projects = options.projection == Projection::reunitarize;
  if (projects && options.storage == Storage::reals12) {
    // The header describes the links as stored, third rows included. Only this close to SU(3)
    // does their projection have the same means.
    constexpr double negligible = 1e-6;
    const bool has_same_means = links.distance_from_su3(exec) <= negligible;
    links.reunitarize(exec);
    if (has_same_means) {
      files::verify_means(call, header, exec, links);
    } else if (info.plaquette || info.link_trace) {
      read<Real>(exec, path, {.extents = options.extents}, distribution);
    }
  } else {
    call.naming_file([&] { links.finish_import(exec); });
    files::verify_means(call, header, exec, links);
    if (projects) links.reunitarize(exec);
  }
  if (projects && !std::isfinite(links.distance_from_su3(exec))) {
    call.fail("the links cannot be reunitarized: the first two rows of one span no plane");
  }
  if (info.metadata.contains(files::anisotropy_key)) {
    double anisotropy = 1;
    call.agree([&] {
      anisotropy =
          files::parse_real(files::anisotropy_key, info.metadata.at(files::anisotropy_key));
    });
    call.naming_file([&] { links.set_anisotropy(anisotropy); });
  }
  return links;
}

template <class Real, class Space>
FileInfo write(const Space& exec, const std::string& path, const Links<Real, Space>& links,
               const Encoding& encoding, const Metadata& metadata) {
  const Communicator& communicator = links.lattice().communicator();
  const files::Call call{"lamina::gauge::write", path, communicator};
  FileInfo info{encoding, links.lattice().extents(), {}, {}, {}, metadata};
  call.agree([&] {
    links.field().require_finished(call.function, "links");
    info.encoding = files::checked_encoding(encoding, 8 * sizeof(Real), metadata);
    files::record_anisotropy(info, links.anisotropy());
  });
  require_same(communicator, call.function, files::Setting{"encoding.format", encoding.format},
               files::Setting{"encoding.precision", info.encoding.precision},
               files::Setting{"encoding.rows", encoding.rows},
               files::Setting{"encoding.byte_order", encoding.byte_order});
  if (encoding.format == Format::nersc) {
    info.plaquette = plaquette(exec, links);
    info.link_trace = link_trace(exec, links);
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
  call.agree([&] {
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
