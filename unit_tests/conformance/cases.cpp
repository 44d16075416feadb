#include "conformance/cases.hpp"

#include <cstdlib>
#include <fstream>
#include <set>
#include <stdexcept>

namespace lamina::test {
namespace {

namespace fs = std::filesystem;

const char* cases_folder() { return std::getenv("LAMINA_CASES"); }

/// Any file is a case, but for notes and the configurations that files/expected.json lists.
bool is_case(const fs::directory_entry& entry) {
  const fs::path& path = entry.path();
  if (entry.is_directory() || path.filename().string().starts_with('.')) return false;
  return path.parent_path().filename() == "files" ? path.filename() == "expected.json"
                                                  : path.extension() != ".md";
}

std::set<fs::path> case_files(const fs::path& folder) {
  std::set<fs::path> files;
  for (const auto& entry :
       fs::recursive_directory_iterator(folder, fs::directory_options::follow_directory_symlink)) {
    if (is_case(entry)) files.insert(entry.path());
  }
  return files;
}

void for_every_case(const std::function<void(const Case&)>& check) {
  for (const fs::path& path : case_files(cases_folder())) {
    SCOPED_TRACE(path.string());
    try {
      check({path, nlohmann::json::parse(std::ifstream(path))});
    } catch (const std::exception& error) {
      ADD_FAILURE() << error.what();
    }
  }
}

}  // namespace

void for_each_case(const std::string& kind, const std::function<void(const Case&)>& check) {
  if (cases_folder() == nullptr) GTEST_SKIP() << "LAMINA_CASES is not set";
  int count = 0;
  for_every_case([&](const Case& found) {
    if (found.json.at("kind") != kind) return;
    ++count;
    check(found);
  });
  if (count == 0 && !::testing::Test::HasFailure()) GTEST_SKIP() << "no case of kind " << kind;
}

std::vector<double> array_of(const nlohmann::json& array, const std::vector<Index>& shape) {
  const auto found = array.at("shape").get<std::vector<Index>>();
  auto data = array.at("data").get<std::vector<double>>();
  bool matches = found.size() == shape.size();
  std::size_t count = 1;
  for (std::size_t axis = 0; matches && axis < shape.size(); ++axis) {
    matches = shape[axis] == -1 || shape[axis] == found[axis];
    count *= static_cast<std::size_t>(found[axis]);
  }
  if (!matches || count != data.size()) {
    throw std::runtime_error("an array has shape " + array.at("shape").dump() + " and " +
                             std::to_string(data.size()) + " values; expected shape " +
                             nlohmann::json(shape).dump());
  }
  return data;
}

TEST(Cases, EveryFolderHoldsCasesOfKnownKinds) {
  if (cases_folder() == nullptr) GTEST_SKIP() << "LAMINA_CASES is not set";
  EXPECT_FALSE(case_files(cases_folder()).empty()) << cases_folder() << " holds no case";
  for (const auto& entry : fs::recursive_directory_iterator(cases_folder())) {
    if (!entry.is_directory()) continue;
    EXPECT_FALSE(case_files(entry.path()).empty()) << entry.path() << " holds no case";
  }
  const std::set<std::string> kinds = {"fourier",       "lb_collide",  "lb_steps",
                                       "lb_suspension", "gauge_force", "gauge_files"};
  for_every_case([&](const Case& found) {
    EXPECT_TRUE(kinds.contains(found.json.at("kind"))) << "unknown kind " << found.json.at("kind");
  });
}

}  // namespace lamina::test
