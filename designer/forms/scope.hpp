// What may stand in the fields of one node: the columns that reach it, functions and variables.
#pragma once

#include "designer/core/workspace.hpp"
#include "designer/edits/tables.hpp"

namespace millrace::designer {

struct Suggestion {
  QString text;
  QString detail{};
};

using Suggestions = std::vector<Suggestion>;

class Scope {
 public:
  // Without a node, that of the job.
  Scope(const Workspace& workspace, std::string node) : workspace_(workspace), node_(std::move(node)) {}

  // Of that input or, if it is empty, of the first. Null while they are not known.
  const Schema* input_columns(const std::string& port = {}) const;

  static bool has_choices(const Parameter& parameter);
  // Those that suit what else `mapping` has for `all` the parameters beside it.
  Suggestions choices(const Parameter& parameter, const Parameters& all, const Yaml& mapping) const;
  // For Ctrl+Space.
  Suggestions completions(Kind kind) const;

 private:
  Suggestions columns(const Parameter& parameter) const;
  Suggestions functions_for(const std::string& column) const;
  Suggestions variables() const;
  void add_node_variables(const model::Node& reader, Suggestions& found) const;

  const Workspace& workspace_;
  std::string node_;
};

}  // namespace millrace::designer
