#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "support/testing.hpp"

namespace lamina::test {

struct Case {
  std::filesystem::path path;
  nlohmann::json json;
};

/// Calls `check` on each case under $LAMINA_CASES whose "kind" is `kind`; what it throws fails
/// the test. Marks the test as skipped if the variable is unset or there is no such case.
void for_each_case(const std::string& kind, const std::function<void(const Case&)>& check);

/// The data of {"shape": [...], "data": [...]}. Throws unless the shape is `shape`, in which -1
/// stands for any extent.
std::vector<double> array_of(const nlohmann::json& array, const std::vector<Index>& shape);

}  // namespace lamina::test
