// Finds test files, and runs each case at several thread counts and batch sizes.
#include <fmt/core.h>

#include <set>
#include <sstream>

#include "runner/testing/one_process_cluster.hpp"
#include "runner/testing/test_case.hpp"

namespace millrace::runner {
namespace {

namespace fs = std::filesystem;

std::set<fs::path> test_files_at(const fs::path& path) {
  if (!fs::is_directory(path)) return {path};
  std::set<fs::path> files;
  for (const auto& entry : fs::recursive_directory_iterator(path, fs::directory_options::skip_permission_denied)) {
    const std::string name = entry.path().filename();
    if (name == "cases.yaml" || name.ends_with(".cases.yaml")) files.insert(entry.path());
  }
  if (files.empty())
    throw model::Mistake(path, "there are no tests here; name a test file cases.yaml or NAME.cases.yaml");
  return files;
}

bool passes(const Library& library, const model::Yaml& test) {
  OneProcessCluster cluster(library);
  const std::array<runtime::Options, 5> settings = {
      {{.threads = 1},
       {.threads = 4, .batch_rows = 1},
       {.threads = 2, .batch_rows = 3, .memory_for_rows = 1},
       {.threads = 2, .cluster = &cluster},
       {.threads = 2, .batch_rows = 2, .memory_for_rows = 1, .cluster = &cluster}}};
  for (const runtime::Options& options : settings) {
    std::istringstream problems(run_case(library, test, options));
    if (problems.view().empty()) continue;
    print(fmt::format("FAILED {}: {}{}\n", test.place(), printable(test.text_or("name")),
                      options.threads > 1 ? fmt::format(" ({}with --threads {} --batch-rows {} --row-memory {})",
                                                        options.cluster != nullptr ? "in parts, " : "", options.threads,
                                                        options.batch_rows, options.memory_for_rows)
                                          : ""));
    for (std::string line; std::getline(problems, line);) print("  " + line + "\n");
    return false;
  }
  return true;
}

}  // namespace

Outcome run_tests(const Library& library, const Names& paths) {
  std::size_t passed = 0;
  std::size_t failed = 0;
  for (const std::string& path : paths) {
    for (const fs::path& file : test_files_at(path)) {
      const model::Yaml yaml = model::Yaml::load(file);
      yaml.allow_only({"cases", "description"}, "a test file");
      if (yaml.require("cases").list().empty()) throw model::Mistake(yaml.place(), "there are no cases; add one");
      for (const model::Yaml& test : yaml.require("cases").list()) ++(passes(library, test) ? passed : failed);
    }
  }
  print(fmt::format("{} passed, {} failed\n", passed, failed));
  return failed == 0 ? Outcome::kSucceeded : Outcome::kFailed;
}

}  // namespace millrace::runner
