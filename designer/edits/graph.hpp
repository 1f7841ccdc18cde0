// Changes to a job's nodes and links. Each gives the job as it should be, or throws a Mistake.
#pragma once

#include <set>

#include "designer/edits/layout.hpp"

namespace millrace::designer {

struct Selection {
  std::set<std::string> nodes{};
  std::set<Link> links{};
  std::set<std::size_t> notes{};
};

struct NewNode {
  std::string name;  // From unused_name.
  Yaml yaml;
  std::optional<Point> place{};
  // Its rows come from this link's outlet. If that has a target, they go on to it.
  std::optional<Link> within{};
};

// Of letters, digits and _.
std::string unused_name(const Outline& outline, const std::string& wish);

Yaml with_node(const Outline& outline, const NewNode& node);
Yaml without(const Outline& outline, const Selection& selection);
// In place of the link that an input for one has.
Yaml with_link(const Outline& outline, const Link& link);
// Also in links, variables and the layout.
Yaml with_node_renamed(const Outline& outline, const std::string& from, const std::string& to);

// The nodes and notes as a job of their own.
Yaml copy_of(const Outline& outline, const Selection& selection);
// `copied` is a job or a mapping of nodes. Names that are taken are changed; `names` gets them all.
Yaml with_pasted(const Outline& outline, const Yaml& copied, Point place, std::set<std::string>& names);

// Within every text. A `from` that ends with a dot stands for all the variables that begin so.
Yaml with_variable_renamed(const Yaml& value, const std::string& from, const std::string& to);

// What the job's paths must be to lead to the same files from another folder.
Yaml with_paths_moved(const Outline& outline, const std::filesystem::path& from, const std::filesystem::path& to);

}  // namespace millrace::designer
