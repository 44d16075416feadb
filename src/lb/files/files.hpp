// All of these are collective, and wait.
#pragma once

#include <filesystem>
#include <string_view>

#include "lb/files/header.hpp"
#include "lb/storage/storage.hpp"

namespace lamina::lb::detail {

template <class Real, class Space>
void write_checkpoint(std::string_view function, const Space& exec,
                      const FluidStorage<Real, Space>& storage, const std::filesystem::path& path);

/// Fills a new fluid that has the header's parameters and state.
template <class Real, class Space>
void read_checkpoint(std::string_view function, const Space& exec,
                     FluidStorage<Real, Space>& storage, const std::filesystem::path& path,
                     const SharedFile& file, const Header& header);

template <class Real, class Space>
void write_image_data(std::string_view function, const Space& exec,
                      FluidStorage<Real, Space>& storage, const std::filesystem::path& path);

}  // namespace lamina::lb::detail
