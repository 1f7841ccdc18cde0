#include "designer/edits/column_names.hpp"

#include <algorithm>
#include <ranges>

#include "designer/edits/graph.hpp"
#include "designer/edits/tables.hpp"

namespace millrace::designer {
namespace {

using model::scalar;

struct Rename {
  std::string from;
  std::string to;
};

bool is_letter(char c) { return c < 0 || std::isalnum(c) != 0 || c == '_'; }
bool is_name(std::string_view text, const std::string& name) { return fold(text) == fold(name); }

// Of the word, the text in quotes, the variable, the comment or the one sign that `text` begins with.
std::size_t token_size(std::string_view text) {
  const auto up_to = [&](char sign, std::size_t at) { return std::min(text.find(sign, at), text.size() - 1) + 1; };
  if (is_letter(text[0])) return static_cast<std::size_t>(std::ranges::find_if_not(text, is_letter) - text.begin());
  if (text.starts_with("${")) return up_to('}', 0);
  if (text.starts_with("--")) return up_to('\n', 0);
  if (text[0] != '\'' && text[0] != '"') return text.starts_with("::") ? 2 : 1;
  std::size_t size = up_to(text[0], 1);
  while (size < text.size() && text[size] == text[0]) size = up_to(text[0], size + 1);
  return size;
}

// The names that a node gives to columns, in order.
Names names_given(const Outline& outline, const Yaml& node, const model::Descriptor& type) {
  Names names;
  with_settings(node, type, *outline.catalog, [&](const Yaml& mapping, const Parameters& parameters) {
    for (const Parameter& parameter : parameters) {
      if (!parameter.names_columns) continue;
      if (parameter.kind == Kind::kSchema) {
        for (const Yaml& column : parts_of(at(mapping, parameter.name))) names.push_back(column.key);
      } else {
        const bool as_input = mapping.find(parameter.name) == nullptr && find_named(parameters, "input") != nullptr;
        names.push_back(as_input ? at(mapping, "input").text : text_in(mapping, parameter));
      }
    }
    return mapping;
  });
  return names;
}

// Rows that are lists go by the order of the schema, so their values must go where their columns went.
Yaml with_rows_rearranged(const Yaml& old, const Yaml& node, const model::Descriptor& type) {
  const auto schema = std::ranges::find(type.parameters, Kind::kSchema, &Parameter::kind);
  const auto rows = std::ranges::find(type.parameters, Kind::kRows, &Parameter::kind);
  if (schema == type.parameters.end() || rows == type.parameters.end() || node.find(rows->name) == nullptr ||
      !at(old, schema->name).is_mapping() || !at(node, schema->name).is_mapping())
    return node;
  const Names before = at(old, schema->name).keys();
  const Names after = at(node, schema->name).keys();
  if (before == after) return node;
  const auto rearranged = [&](const Yaml& row) {
    if (row.is_mapping()) return row;
    const std::span<const Yaml> given = row.list();
    std::vector<Yaml> cells;
    for (std::size_t i = 0; i < after.size(); ++i) {
      auto from = static_cast<std::size_t>(std::ranges::find(before, after[i]) - before.begin());
      // A new name takes the values in its place, unless their column is still there.
      if (from == before.size()) from = i < before.size() && std::ranges::contains(after, before[i]) ? given.size() : i;
      cells.push_back(from < given.size() ? given[from] : model::spelled_null());
    }
    cells.append_range(given | std::views::drop(std::max(before.size(), after.size())));
    return model::list(std::move(cells));
  };
  return put(node, rows->name, with_each(at(node, rows->name), rearranged));
}

// Changes one node's settings.
class Renamer {
 public:
  // The column arrives at `ports`. With `passes`, it leaves by the same name too.
  Renamer(Rename rename, std::set<std::string> ports, bool passes, const model::Descriptor& type)
      : rename_(std::move(rename)), ports_(std::move(ports)), passes_(passes), type_(type) {}

  Yaml operator()(const Yaml& mapping, const Parameters& parameters) const {
    Yaml changed = spelled_out(mapping, parameters);
    for (const Parameter& parameter : parameters) {
      if (const Yaml* value = changed.find(parameter.name))
        changed = put(changed, parameter.name, renamed(parameter, *value));
    }
    return changed;
  }

 private:
  bool arrives(const Parameter& parameter) const {
    return !ports_.empty() && ports_.contains(parameter.from.empty() ? type_.inputs[0].name : parameter.from);
  }

  // A column that is left out stands for the one of the same name in another input, and now they differ.
  Yaml spelled_out(const Yaml& row, const Parameters& parameters) const {
    const auto given = std::ranges::find_if(parameters, [&](const Parameter& each) {
      return each.kind == Kind::kColumn && is_name(at(row, each.name).text, rename_.from);
    });
    Yaml changed = row;
    for (const Parameter& other : given != parameters.end() ? parameters : Parameters()) {
      if (other.kind == Kind::kColumn && arrives(other) != arrives(*given) && row.find(other.name) == nullptr)
        changed = put(changed, other.name, scalar(rename_.from));
    }
    return changed;
  }

  Yaml renamed_text(const Yaml& value) const {
    if (value.is_scalar()) return is_name(value.text, rename_.from) ? scalar(rename_.to) : value;
    return with_each(value, [&](const Yaml& item) { return renamed_text(item); });
  }

  Yaml renamed(const Parameter& parameter, const Yaml& value) const {
    switch (parameter.kind) {
      case Kind::kColumn:
      case Kind::kColumnList:
        return arrives(parameter) ? renamed_text(value) : value;
      case Kind::kText:
        return parameter.names_columns && arrives(parameter) ? renamed_text(value) : value;
      case Kind::kExpression:
        if (!value.is_scalar() || !passes_) return value;
        return scalar(expression_with_column_renamed(value.text, rename_.from, rename_.to));
      case Kind::kSchema:
        return passes_ ? with_key_renamed(value, rename_.from, rename_.to) : value;
      case Kind::kRows:
        return with_each(value, [&](const Yaml& row) { return with_key_renamed(row, rename_.from, rename_.to); });
      default:
        return value;
    }
  }

  Rename rename_;
  std::set<std::string> ports_;
  bool passes_;
  const model::Descriptor& type_;
};

class Follower {
 public:
  Follower(const Outline& outline, const KnownColumns& known, Yaml job)
      : root(std::move(job)), outline_(outline), known_(known) {}

  // The column has its new name where it leaves this node.
  void follow(const model::Node& origin, const Rename& rename) {
    std::set<std::string> outlets;
    add_outlets(origin, rename, outlets);
    for (const std::size_t index : outline_.job.order) {
      const model::Node& node = outline_.job.nodes[index];
      std::set<std::string> ports;
      bool passes = false;
      // Where two inputs have the name, it stays with the later.
      for (const model::Link& link : node.links) {
        const std::string outlet = outline_.type_of(outline_.job.nodes[link.from.node].name) != nullptr
                                       ? outline_.job.outlet_name(link.from)
                                       : "";
        if (outlets.contains(outlet)) ports.insert(link.input);
        if (has(outlet, rename.from).value_or(outlets.contains(outlet))) passes = outlets.contains(outlet);
      }
      if (ports.empty()) continue;
      change(node, Renamer(rename, ports, passes, *node.type));
      if (passes) add_outlets(node, rename, outlets);
      follow_derived(node, rename);
    }
  }

  void change(const model::Node& node, const Renamer& renamer) {
    const Path path = {"nodes", node.name};
    root = put(root, path, with_settings(at(root, path), *node.type, *outline_.catalog, renamer));
  }

  std::optional<bool> has(const std::string& outlet, const std::string& column) const {
    const auto found = known_.find(outlet);
    if (found == known_.end()) return std::nullopt;
    return std::ranges::any_of(found->second, [&](const Field& field) { return is_name(field.name, column); });
  }

  Yaml root;

 private:
  void add_outlets(const model::Node& node, const Rename& rename, std::set<std::string>& outlets) {
    for (const model::Port& port : node.type->outputs) {
      const std::string outlet = outlet_name(node.name, port.name);
      if (has(outlet, rename.from).value_or(true)) outlets.insert(outlet);
    }
    root = with_variable_renamed(root, node.name + "." + rename.from, node.name + "." + rename.to);
  }

  // A node that takes wildcards makes its names from its input's, as x_sum from x.
  void follow_derived(const model::Node& node, const Rename& rename) {
    const auto columns = known_.find(node.name);
    if (columns == known_.end() || std::ranges::none_of(node.type->parameters, &Parameter::wildcards)) return;
    const std::size_t size = rename.from.size();
    for (const Field& field : columns->second) {
      const std::string& name = field.name;
      if (name.starts_with(rename.from + "_") && name.find('_', size + 1) == std::string::npos)
        follow(node, {name, rename.to + name.substr(size)});
      if (name.ends_with("_" + rename.from) && name.find('_') + 1 + size == name.size())
        follow(node, {name, name.substr(0, name.size() - size) + rename.to});
    }
  }

  const Outline& outline_;
  const KnownColumns& known_;
};

}  // namespace

std::string expression_with_column_renamed(std::string_view expression, const std::string& from,
                                           const std::string& to) {
  std::string result;
  std::array<std::string, 2> before;  // The last two tokens.
  while (!expression.empty()) {
    const std::string_view token = expression.substr(0, token_size(expression));
    expression.remove_prefix(token.size());
    // The same word may name a function, a type or a part of a date.
    const std::string_view after = trim(expression);
    const bool is_column = !after.starts_with('(') && !after.starts_with('\'') && before[1] != "::" &&
                           before[1] != "as" && before != std::array<std::string, 2>{"extract", "("};
    const bool refers =
        is_name(token, quoted_with('"', from)) || (is_column && is_name(token, column_in_expression(from)));
    result += refers ? column_in_expression(to) : token;
    if (!trim(token).empty()) before = {before[1], fold(token)};
  }
  return result;
}

Yaml with_node_changed(const Outline& outline, const KnownColumns& known, const std::string& name,
                       const Yaml& changed) {
  const model::Node& node = *outline.node(name);
  if (node.type == nullptr) return put(outline.root, Path{"nodes", name}, changed);
  Follower follower(outline, known,
                    put(outline.root, Path{"nodes", name}, with_rows_rearranged(node.yaml, changed, *node.type)));
  const Names before = names_given(outline, node.yaml, *node.type);
  const Names after = names_given(outline, changed, *node.type);
  const auto [old, fresh] = std::ranges::mismatch(before, after);
  if (before.size() != after.size() || old == before.end() || !std::equal(old + 1, before.end(), fresh + 1) ||
      old->empty() || fresh->empty() || std::ranges::count(after, *old) > 0 || std::ranges::count(before, *fresh) > 0)
    return follower.root;

  // Within the node, the old name still means the input's column if there is one.
  const bool is_an_input = std::ranges::any_of(outline.links_into(name), [&](const Link& link) {
    return link.kind == Link::Kind::kData && follower.has(link.outlet(), *old).value_or(true);
  });
  const bool has_expressions = std::ranges::any_of(node.type->parameters, [](const Parameter& table) {
    return std::ranges::count(table.columns, Kind::kExpression, &Parameter::kind) > 0;
  });
  follower.change(node, Renamer({*old, *fresh}, {}, !(is_an_input && has_expressions), *node.type));
  follower.follow(node, {*old, *fresh});
  return follower.root;
}

}  // namespace millrace::designer
