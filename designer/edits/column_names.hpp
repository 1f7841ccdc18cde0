// Carries a column's new name to all that refers to it downstream.
#pragma once

#include <map>

#include "base/quoting.hpp"
#include "designer/edits/outline.hpp"

namespace millrace::designer {

// By the names of the outlets, as far as they are known.
using KnownColumns = std::map<std::string, Schema>;

// The job with this node changed. If that gives one of its columns another name, later nodes follow.
Yaml with_node_changed(const Outline& outline, const KnownColumns& known, const std::string& name, const Yaml& changed);

std::string expression_with_column_renamed(std::string_view expression, const std::string& from, const std::string& to);

}  // namespace millrace::designer
