// Rows as a test file writes them, and how they differ from those that a job gave.
#pragma once

#include "model/yaml.hpp"
#include "runtime/probe.hpp"

namespace millrace::runner {

// CSV whose header may give types, as in `id:int32`.
struct TestRows {
  // Throws a Mistake.
  static TestRows parse(const model::Yaml& csv);

  // With a plain header.
  std::string to_csv() const;

  Names names;
  std::vector<std::optional<Type>> types;
  std::vector<Names> rows;
};

// Empty if there is none.
std::string difference(const TestRows& expected, const runtime::Probe& actual);
std::string difference(std::string_view expected, std::string_view actual);

}  // namespace millrace::runner
