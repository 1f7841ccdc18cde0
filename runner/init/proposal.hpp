// A first way to merge a file, from its columns' names and values.
#pragma once

#include "runner/init/profile.hpp"

namespace millrace::runner {

struct Proposal {
  struct Rule {
    const ColumnProfile* column;
    std::string function;
    std::string reason;
    const ColumnProfile* rank = nullptr;
  };

  explicit Proposal(const Profile& profile);

  // At most one of these two. With neither, all rows become one.
  const ColumnProfile* key = nullptr;
  std::vector<const ColumnProfile*> matched;
  std::vector<Rule> rules;
  std::vector<const ColumnProfile*> declared;  // As decimals.
};

}  // namespace millrace::runner
