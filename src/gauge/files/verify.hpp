// Compares links with what their file states.
#pragma once

#include <algorithm>
#include <cmath>

#include "gauge/files/call.hpp"
#include "gauge/formats/text.hpp"
#include "gauge/observables/local_sums.hpp"

namespace lamina::gauge::files {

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
  const bool is_openqcd = info.encoding.format == Format::openqcd;
  if (info.checksum || (info.plaquette && !is_openqcd) || distance <= detail::nearly_unitary)
    return;
  call.fail(std::string("the file is damaged or not what its header says: it has no checksum") +
            (is_openqcd ? "" : " or plaquette") + ", and read as " + describe(info.extents) +
            " with " + describe(info.encoding) + " its links lie " + decimal(distance) +
            " from SU(3); if they should, turn options.verify off");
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

}  // namespace lamina::gauge::files
