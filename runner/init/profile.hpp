// What the first rows of a file show about each of its columns.
#pragma once

#include "runtime/probe.hpp"

namespace millrace::runner {

struct ColumnProfile {
  // Whether a word of its name is one of these, which are parted by spaces.
  bool is_named(std::string_view words) const;
  double distinct_share() const { return static_cast<double>(distinct) / static_cast<double>(std::max(filled, 1UZ)); }

  Field field;
  Names name_words{};  // In lower case.
  std::size_t filled = 0;
  std::size_t distinct = 0;
  bool has_emails = false;
  bool has_figures = false;  // Most of its values have no letter.
};

struct Profile {
  explicit Profile(const runtime::Probe& probe);

  std::size_t rows;
  bool is_whole;
  std::vector<ColumnProfile> columns;
};

}  // namespace millrace::runner
