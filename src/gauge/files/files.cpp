#include <algorithm>
#include <cmath>
#include <filesystem>
#include <optional>

#include <lamina/gauge/files.hpp>

#include "core/instantiate.hpp"
#include "gauge/fields/checks.hpp"
#include "gauge/files/verify.hpp"
#include "gauge/import_export/link_import.hpp"

namespace lamina::gauge {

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
    const auto read_in = [&]<class Order>(const Order& order) {
      return files::LinkStream<Real, Space, Order>(exec, input->file, info.encoding,
                                                   header.data_offset, order)
          .read(links);
    };
    if (info.encoding.format == Format::openqcd) return read_in(files::OddSites(field.block, true));
    files::FileOrder order(field.lattice.decomposition());
    if (info.has_site_list) {
      order.read_site_list(input->source(), header.site_list_offset, info.encoding.byte_order);
    }
    return read_in(order);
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
  const bool is_openqcd = encoding.format == Format::openqcd;
  const bool states_means = encoding.format == Format::nersc || is_openqcd;
  FileInfo info;
  call.agree([&](files::SharedArguments& shared) {
    auto& field = detail::usable_links(call.function, links);
    info.encoding = files::checked_encoding(encoding, 8 * sizeof(Real), metadata);
    info.extents = field.lattice.extents();
    info.metadata = metadata;
    files::state_anisotropy(info, field.anisotropy);
    if (states_means) detail::prepare_loop_sums(exec, field);
    if (is_openqcd) call.naming_file([&] { detail::require_nearly_unitary(call.function, field); });
    shared.add("encoding.format", encoding.format);
    shared.add("encoding.precision", info.encoding.precision);
    shared.add("encoding.rows", encoding.rows);
    shared.add("encoding.byte_order", encoding.byte_order);
  });
  if (states_means) {
    const files::Means means = files::measure_means(call, exec, detail::field_of(links));
    if (!std::isfinite(means.plaquette + means.link_trace))
      call.fail("the plaquette of the links is not finite", ErrorKind::blow_up);
    info.plaquette = means.plaquette;
    if (!is_openqcd) info.link_trace = means.link_trace;
  } else {
    files::require_sound(call, exec, detail::field_of(links));
  }
  // Rank 0 writes the header, so its metadata decides where the links start.
  const auto data_offset =
      communicator.gather(std::ssize(files::compose_envelope(info).head)).front();

  detail::SharedFile file(call.function, path, detail::SharedFile::Mode::replace, communicator);
  if (is_openqcd) detail::field_of(links).exchange_as_stored(exec, 1);
  const files::Tally tally = call.tally(encoding.format, [&] {
    const auto write_in = [&]<class Order>(const Order& order) {
      return files::LinkStream<Real, Space, Order>(exec, file, info.encoding, data_offset, order)
          .write(links);
    };
    return is_openqcd ? write_in(files::OddSites(detail::field_of(links).block, false))
                      : write_in(files::FileOrder(links.lattice().decomposition()));
  });
  if (tally.first_fault >= 0) {
    call.fail(files::describe(info.encoding) + " cannot hold the links of site " +
                  std::to_string(tally.first_fault) + ": they are not finite" +
                  (encoding.rows == 2 ? " or not in SU(3)" : ""),
              encoding.rows == 2 ? ErrorKind::bad_argument : ErrorKind::blow_up);
  }
  if (!is_openqcd) info.checksum = tally.checksum;
  call.agree([&](files::SharedArguments& /*shared*/) {
    if (communicator.rank() != 0) return;
    const files::Envelope envelope = files::compose_envelope(info);
    file.write(0, std::as_bytes(std::span(envelope.head)));
    file.write(data_offset + links.lattice().volume() * files::site_bytes(info.encoding),
               std::as_bytes(std::span(envelope.tail)));
  });
  file.commit();
  return info;
}

LAMINA_FUNCTION_OF_REALS(read);
LAMINA_FUNCTION_OF_REALS(write);

}  // namespace lamina::gauge
