#include "gauge/files/site_codec.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include <lamina/gauge/su3.hpp>

#include "gauge/formats/bytes.hpp"

namespace lamina::gauge::files {
namespace {

/// Counts, where a test that stopped early would keep its loop from vectorising.
template <class Real>
int count_if_infinite(Real value) {
  return std::abs(value) <= std::numeric_limits<Real>::max() ? 0 : 1;
}

template <class Stored, class Real>
bool load_reals(Real* reals, const char* bytes, int count, ByteOrder order) {
  int faults = 0;
  for (int i = 0; i < count; ++i) {
    const auto value = static_cast<Real>(load<Stored>(bytes + i * sizeof(Stored), order));
    faults += count_if_infinite(value);
    reals[i] = value;
  }
  return faults == 0;
}

template <class Stored, class Real>
bool store_reals(char* bytes, const Real* reals, int count, ByteOrder order) {
  int faults = 0;
  for (int i = 0; i < count; ++i) {
    const auto value = static_cast<Stored>(reals[i]);
    faults += count_if_infinite(value);
    store(bytes + i * sizeof(Stored), value, order);
  }
  return faults == 0;
}

/// Whether a reader would rebuild the third row, to the coarser of the two precisions.
template <class Stored, class Real>
bool third_row_is_implied(const Real* reals) {
  constexpr Real tolerance = 32 * std::max<Real>(std::numeric_limits<Stored>::epsilon(),
                                                 std::numeric_limits<Real>::epsilon());
  Matrix<Real, 2> rows;
  std::copy_n(reals, 12, rows.reals.data());
  const Matrix<Real> rebuilt = complete(rows);
  return std::equal(reals + 12, reals + 18, rebuilt.reals.data() + 12,
                    [](Real a, Real b) { return std::abs(a - b) <= tolerance; });
}

template <class Stored, class Real>
bool store_site(char* bytes, const Real* reals, const Encoding& encoding) {
  if (encoding.rows == 3) return store_reals<Stored>(bytes, reals, 72, encoding.byte_order);
  bool fits = true;
  for (int mu = 0; mu < 4; ++mu, bytes += 12 * sizeof(Stored), reals += 18) {
    fits = fits && store_reals<Stored>(bytes, reals, 12, encoding.byte_order) &&
           third_row_is_implied<Stored>(reals);
  }
  return fits;
}

}  // namespace

template <class Real>
bool decode_site(Real* reals, const char* bytes, const Encoding& encoding) {
  const int count = 24 * encoding.rows;
  return encoding.precision == 64 ? load_reals<double>(reals, bytes, count, encoding.byte_order)
                                  : load_reals<float>(reals, bytes, count, encoding.byte_order);
}

template <class Real>
bool encode_site(char* bytes, const Real* reals, const Encoding& encoding) {
  return encoding.precision == 64 ? store_site<double>(bytes, reals, encoding)
                                  : store_site<float>(bytes, reals, encoding);
}

template bool decode_site(float*, const char*, const Encoding&);
template bool decode_site(double*, const char*, const Encoding&);
template bool encode_site(char*, const float*, const Encoding&);
template bool encode_site(char*, const double*, const Encoding&);

}  // namespace lamina::gauge::files
