#include "designer/edits/graph.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/interpolation.hpp"
#include "model/paths.hpp"
#include "model/settings.hpp"

namespace millrace::designer {
namespace {

using model::Mistake;
using model::scalar;

std::string first_unused(const std::string& stem, const std::function<bool(const std::string&)>& is_taken) {
  std::string name = stem;
  for (int number = 2; is_taken(name) || std::ranges::contains(model::kReservedNames, name); ++number)
    name = fmt::format("{}_{}", stem, number);
  return name;
}

Yaml with_nodes(const Yaml& root, const Yaml& nodes) { return put(root, "nodes", nodes, usual_order(nullptr)); }

Yaml with_all_links(const Outline& outline, const Yaml& nodes, const std::function<void(Link&)>& change) {
  return with_each(nodes, [&](const Yaml& node) { return with_links(node, outline.type_of(node.key), change); });
}

Yaml linked(const Yaml& node, const model::Descriptor* type, const Link& link) {
  Path path = {std::string(kLinkKeys.at(static_cast<std::size_t>(link.kind)))};
  bool many = link.kind != Link::Kind::kForEach;
  Yaml changed = node;
  if (link.kind == Link::Kind::kData) {
    const model::Port* const port = type != nullptr ? find_named(type->inputs, link.input) : nullptr;
    many = port != nullptr && port->many;
    const Yaml& old = at(node, "input");
    if (old.is_mapping() || (type != nullptr && type->inputs.size() > 1)) path.push_back(link.input);
    if (path.size() > 1 && !old.is_mapping() && !old.is_nothing())
      changed = put(node, "input", model::mapping({old.under(type->inputs[0].name)}));
  }
  const std::span<const Yaml> old = many ? at(changed, path).list() : std::span<const Yaml>();
  std::vector<Yaml> sources(old.begin(), old.end());
  if (std::ranges::count(sources, link.outlet(), &Yaml::text) > 0) return node;
  sources.push_back(scalar(link.outlet()));
  return put(changed, path, sources.size() == 1 ? sources[0] : model::list(sources), usual_order(type));
}

bool feeds(const Outline& outline, const std::string& source, const std::string& target) {
  const model::Job& job = outline.job;
  std::vector<bool> fed(job.nodes.size());
  fed[job.index.at(source)] = true;
  for (const std::size_t node : job.order) {
    for (const model::Link& link : job.nodes[node].links) fed[node] = fed[node] || fed[link.from.node];
  }
  return fed[job.index.at(target)];
}

Yaml renamed_within(const Outline& outline, const Yaml& nodes, const std::string& from, const std::string& to) {
  const Yaml relinked = with_all_links(outline, nodes, [&](Link& link) {
    if (link.source == from) link.source = to;
  });
  return with_variable_renamed(with_key_renamed(relinked, from, to), from + ".", to + ".");
}

// Where a new node goes. Those after it make room.
void make_room(const Outline& outline, const NewNode& node, Positions& positions) {
  Point wish;
  if (node.within) wish = {positions[node.within->source].x + kColumnPitch, positions[node.within->source].y};
  if (node.within && !node.within->target.empty() && !node.place) {
    const std::size_t subjob = outline.node(node.within->source)->subjob;
    for (auto& [name, point] : positions) {
      if (outline.node(name)->subjob == subjob && point.x > wish.x - kColumnPitch / 2) point.x += kColumnPitch;
    }
  }
  const Point place = node.place.value_or(free_place(positions, wish));
  positions[node.name] = place;
}

}  // namespace

std::string unused_name(const Outline& outline, const std::string& wish) {
  std::string stem;
  for (const char c : fold(wish)) {
    const bool fits = c < 0 || std::isalnum(c) != 0;
    if (fits || (!stem.empty() && !stem.ends_with('_'))) stem += fits ? c : '_';
  }
  if (stem.ends_with('_')) stem.pop_back();
  return first_unused(stem.empty() ? "node" : stem,
                      [&](const std::string& name) { return outline.node(name) != nullptr; });
}

Yaml with_node(const Outline& outline, const NewNode& node) {
  const model::Descriptor* const type = outline.catalog->nodes.find(at(node.yaml, "type").text);
  Yaml added = node.yaml.under(node.name);
  Yaml nodes = at(outline.root, "nodes");
  const bool reads = node.within && !type->inputs.empty();
  if (reads)
    added = linked(added, type, {node.within->source, node.within->port, node.name, shown_inputs(*type).front().name});
  if (reads && find_named(type->outputs, "main") != nullptr) {
    nodes = with_all_links(outline, nodes, [&](Link& link) {
      if (link == *node.within) link = {node.name};
    });
  }
  std::vector<Yaml> entries(parts_of(nodes).begin(), parts_of(nodes).end());
  const auto source = reads ? std::ranges::find(entries, node.within->source, &Yaml::key) : entries.end();
  entries.insert(source == entries.end() ? source : source + 1, added);
  Yaml root = with_nodes(outline.root, model::mapping(std::move(entries)));
  if (!node.place && at(root, "layout").is_nothing()) return root;
  Positions positions = positions_of(outline);
  make_room(outline, node, positions);
  return with_positions(root, positions);
}

Yaml without(const Outline& outline, const Selection& selection) {
  const auto unless_chosen = [&](const Yaml& entry) { return selection.nodes.contains(entry.key) ? Yaml() : entry; };
  const Yaml nodes = with_all_links(outline, with_each(at(outline.root, "nodes"), unless_chosen), [&](Link& link) {
    if (selection.nodes.contains(link.source) || selection.links.contains(link)) link.source.clear();
  });
  const Yaml layout = with_each(at(outline.root, "layout"), unless_chosen);
  const Yaml root = put(with_nodes(outline.root, nodes), "layout", parts_of(layout).empty() ? Yaml() : layout);
  std::vector<Note> notes = notes_of(root);
  for (auto index = selection.notes.rbegin(); index != selection.notes.rend(); ++index)  // NOLINT(*-loop-convert)
    notes.erase(notes.begin() + static_cast<std::ptrdiff_t>(*index));
  return with_notes(root, notes);
}

Yaml with_link(const Outline& outline, const Link& link) {
  if (link.kind == Link::Kind::kData && feeds(outline, link.target, link.source))
    throw Mistake("", fmt::format("{} gets its rows from {}, so they would go round", link.source, link.target));
  if (link.kind != Link::Kind::kData && outline.node(link.source)->subjob == outline.node(link.target)->subjob)
    throw Mistake("", "a trigger leads to another subjob, but data joins these two nodes");
  const model::Node& target = *outline.node(link.target);
  return put(outline.root, Path{"nodes", link.target}, linked(target.yaml, target.type, link));
}

Yaml with_node_renamed(const Outline& outline, const std::string& from, const std::string& to) {
  model::check_node_name(to, "");
  if (outline.node(to) != nullptr) throw Mistake("", fmt::format("there is already a node {}", in_quotes(to)));
  return with_each(outline.root, [&](const Yaml& part) {
    if (part.key == "nodes") return renamed_within(outline, part, from, to);
    if (part.key == "layout") return with_key_renamed(put(part, to, {}), from, to);
    return with_variable_renamed(part, from + ".", to + ".");
  });
}

Yaml copy_of(const Outline& outline, const Selection& selection) {
  const Yaml nodes = with_each(at(outline.root, "nodes"),
                               [&](const Yaml& node) { return selection.nodes.contains(node.key) ? node : Yaml(); });
  const std::vector<Note> all = notes_of(outline.root);
  std::vector<Note> notes;
  notes.reserve(selection.notes.size());
  for (const std::size_t index : selection.notes) notes.push_back(all[index]);
  return with_notes(with_positions(with_nodes({}, nodes), positions_of(outline)), notes);
}

Yaml with_pasted(const Outline& outline, const Yaml& copied, Point place, std::set<std::string>& names) {
  const bool is_job = copied.find("nodes") != nullptr || copied.find("layout") != nullptr;
  const Outline part(is_job ? copied : copied.mapping_here().with("nodes", copied), *outline.catalog);
  std::vector<Note> notes = notes_of(part.root);
  const auto has_type = [](const model::Node& node) { return node.yaml.find("type") != nullptr; };
  if ((part.job.nodes.empty() && notes.empty()) || !std::ranges::all_of(part.job.nodes, has_type))
    throw Mistake("", "the clipboard holds no nodes");

  const Positions own = positions_of(part);
  Point corner{INT32_MAX, INT32_MAX};
  const auto include = [&](Point point) { corner = {std::min(corner.x, point.x), std::min(corner.y, point.y)}; };
  for (const auto& [name, point] : own) include(point);
  for (const Note& note : notes) include(note.at);
  const auto moved = [&](Point point) { return Point{point.x - corner.x + place.x, point.y - corner.y + place.y}; };
  for (Note& note : notes) note.at = moved(note.at);

  // A link to a node that is neither here nor there would lead nowhere.
  Yaml nodes = with_all_links(part, at(part.root, "nodes"), [&](Link& link) {
    if (part.node(link.source) == nullptr && outline.node(link.source) == nullptr) link.source.clear();
  });
  Positions positions = positions_of(outline);
  for (const model::Node& node : part.job.nodes) {
    const std::string name = first_unused(node.name, [&](const std::string& wish) {
      return positions.contains(wish) || (wish != node.name && part.node(wish) != nullptr);
    });
    if (name != node.name) nodes = renamed_within(part, nodes, node.name, name);
    positions[name] = moved(own.at(node.name));
    names.insert(name);
  }
  const std::span<const Yaml> old = parts_of(at(outline.root, "nodes"));
  std::vector<Yaml> entries(old.begin(), old.end());
  entries.insert(entries.end(), parts_of(nodes).begin(), parts_of(nodes).end());
  std::vector<Note> all_notes = notes_of(outline.root);
  all_notes.insert(all_notes.end(), notes.begin(), notes.end());
  return with_notes(with_positions(with_nodes(outline.root, model::mapping(std::move(entries))), positions), all_notes);
}

Yaml with_variable_renamed(const Yaml& value, const std::string& from, const std::string& to) {
  if (!value.is_scalar())
    return with_each(value, [&](const Yaml& each) { return with_variable_renamed(each, from, to); });
  Yaml changed = value;
  changed.text.clear();
  for (std::string_view rest = value.text; !rest.empty();) {
    const std::string_view before = rest;
    const auto [kind, name] = Fragment::take(rest);
    const bool is_it =
        kind == Fragment::Kind::kVariable && (from.ends_with('.') ? name.starts_with(from) : name == from);
    changed.text +=
        is_it ? fmt::format("${{{}{}}}", to, name.substr(from.size())) : std::string(before.begin(), rest.begin());
  }
  return changed;
}

Yaml with_paths_moved(const Outline& outline, const std::filesystem::path& from, const std::filesystem::path& to) {
  Yaml root = outline.root;
  for (const model::Node& node : outline.job.nodes) {
    for (const Yaml& entry : node.type != nullptr ? parts_of(node.yaml) : std::span<const Yaml>()) {
      const model::Parameter* const parameter = find_named(node.type->parameters, entry.key);
      const bool is_path = parameter != nullptr && (parameter->kind == model::ParameterKind::kPath ||
                                                    parameter->kind == model::ParameterKind::kSchema);
      if (!is_path || !entry.is_scalar() || entry.text == "-") continue;
      if (entry.text.contains("${") || model::is_url(entry.text)) continue;
      root = put(root, Path{"nodes", node.name, entry.key},
                 scalar(model::path_from(to, (from / entry.text).lexically_normal())));
    }
  }
  return root;
}

}  // namespace millrace::designer
