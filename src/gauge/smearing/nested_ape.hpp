// APE smearing, which is one level, and HYP smearing, which is two or three.
#pragma once

#include <deque>
#include <vector>
#include "gauge/smearing/ape_level.hpp"

namespace lamina::gauge::detail {

/// An inner level has three fields. In a spatial or a middle level, field k holds the links
/// smeared in all planes but k. In the innermost of three, it holds those smeared in plane k
/// alone.
template <class Real, class Space>
class NestedApe {
 public:
  using Field = LinkField<Real, Space>;

  /// `alphas` go from the outermost level in.
  NestedApe(const Space& exec, const Lattice& lattice, std::vector<double> alphas, bool is_spatial)
      : alphas_(std::move(alphas)), is_spatial_(is_spatial) {
    for (std::size_t i = 3; i < 3 * alphas_.size(); ++i)
      inner_.emplace_back(exec, lattice, Storage::reals12);
  }

  void list_fields(std::vector<Field*>& fields) {
    for (Field& field : inner_) fields.push_back(&field);
  }

  void step(const Space& exec, Field& to, Field& from) {
    const auto thin = from.reader_with_halo(exec, 1);
    const int levels = static_cast<int>(alphas_.size());
    for (int depth = levels - 1; depth >= 0; --depth) {
      const bool is_innermost = depth == levels - 1;
      const auto source = [&](int k) { return is_innermost ? thin : inner(depth + 1, k).access(); };
      for (int k = 1; k <= 3 && !is_innermost; ++k) inner(depth + 1, k).reader_with_halo(exec, 1);

      ApeLevel<Real, Space> level{thin, Navigation(thin.padded), static_cast<Real>(alphas_[depth]),
                                  is_spatial_};
      const int fields = depth == 0 ? 1 : 3;
      for (int k = 1; k <= fields; ++k) {
        auto& output = level.outputs[k - 1];
        output.links = depth == 0 ? to.access() : inner(depth, k).access();
        for (int j = 1; j <= 3; ++j) {
          if (depth == 0) output.planes[j - 1] = {source(j), source(j)};
          // The sides and the middle of these staples reach along the one axis that is left.
          if (depth == 1 && j != k) output.planes[j - 1] = {source(k), source(j ^ k)};
          if (depth == 2 && j == k) output.planes[j - 1] = {thin, thin};
        }
      }
      level.launch(exec, from.block, fields);
    }
  }

 private:
  Field& inner(int depth, int k) { return inner_[3 * (depth - 1) + k - 1]; }

  std::vector<double> alphas_;
  bool is_spatial_;
  std::deque<Field> inner_;
};

}  // namespace lamina::gauge::detail
