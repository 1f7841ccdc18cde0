#include "designer/edits/layout.hpp"

#include <algorithm>
#include <charconv>
#include <set>

namespace millrace::designer {
namespace {

constexpr const char* kNotes = ".notes";  // No node's name has a dot.

std::optional<Point> point_from(const Yaml& pair) {
  constexpr double kFarthest = 1e7;
  if (!pair.is_list() || parts_of(pair).size() != 2) return std::nullopt;
  std::array<double, 2> numbers{};
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    const std::string_view text = parts_of(pair)[i].text;
    if (std::from_chars(text.begin(), text.end(), numbers[i]).ec != std::errc{} || !(std::abs(numbers[i]) < kFarthest))
      return std::nullopt;
  }
  return Point{static_cast<int>(numbers[0]), static_cast<int>(numbers[1])};
}

Yaml yaml_from(Point point) {
  return model::list({model::scalar(std::to_string(point.x)), model::scalar(std::to_string(point.y))});
}

// A node is one column past its last source, and a source one before its first reader.
std::vector<int> columns_of(const model::Job& job) {
  std::vector<int> columns(job.nodes.size());
  for (const std::size_t node : job.order) {
    for (const model::Link& link : job.nodes[node].links)
      columns[node] = std::max(columns[node], columns[link.from.node] + 1);
  }
  std::vector<int> first_reader(job.nodes.size(), INT32_MAX);
  for (std::size_t node = 0; node < job.nodes.size(); ++node) {
    for (const model::Link& link : job.nodes[node].links)
      first_reader[link.from.node] = std::min(first_reader[link.from.node], columns[node]);
  }
  for (std::size_t node = 0; node < job.nodes.size(); ++node) {
    if (job.nodes[node].links.empty() && first_reader[node] != INT32_MAX) columns[node] = first_reader[node] - 1;
  }
  return columns;
}

}  // namespace

Positions automatic_layout(const Outline& outline) {
  constexpr int kBetweenSubjobs = 40;
  const model::Job& job = outline.job;
  const std::vector<int> columns = columns_of(job);
  std::vector<int> rows(job.nodes.size());
  Positions positions;
  int top = 0;
  for (const std::size_t subjob : job.subjob_order) {
    // Sources that join late go last, so that the longest flow is a straight line.
    std::vector<std::size_t> nodes = job.subjobs[subjob].nodes;
    std::ranges::stable_sort(nodes, {}, [&](std::size_t node) {
      const std::vector<model::Link>& links = job.nodes[node].links;
      return std::pair(columns[node], links.empty() ? SIZE_MAX : links[0].from.port);
    });
    std::set<Point> taken;
    int last_row = 0;
    for (const std::size_t node : nodes) {
      int row = job.nodes[node].links.empty() ? 0 : INT32_MAX;
      for (const model::Link& link : job.nodes[node].links)
        row = std::min(row, rows[link.from.node] + (link.from.port > 0 ? 1 : 0));
      while (!taken.insert({columns[node], row}).second) ++row;
      rows[node] = row;
      last_row = std::max(last_row, row);
      positions[job.nodes[node].name] = {columns[node] * kColumnPitch, top + row * kRowPitch};
    }
    top += (last_row + 1) * kRowPitch + kBetweenSubjobs;
  }
  return positions;
}

Positions positions_of(const Outline& outline) {
  Positions positions;
  for (const Yaml& entry : parts_of(at(outline.root, "layout"))) {
    if (const std::optional<Point> point = point_from(entry); point && outline.node(entry.key) != nullptr)
      positions[entry.key] = *point;
  }
  if (positions.size() == outline.job.nodes.size()) return positions;
  if (positions.empty()) return automatic_layout(outline);
  for (const auto& [name, point] : automatic_layout(outline)) {
    if (!positions.contains(name)) positions.emplace(name, free_place(positions, point));
  }
  return positions;
}

Point free_place(const Positions& taken, Point wish) {
  std::vector<int> above_or_below;
  for (const auto& [name, point] : taken) {
    if (std::abs(point.x - wish.x) < kColumnPitch * 3 / 4) above_or_below.push_back(point.y);
  }
  std::ranges::sort(above_or_below);
  for (const int y : above_or_below) {
    if (std::abs(y - wish.y) < kRowPitch * 3 / 4) wish.y = y + kRowPitch;
  }
  return wish;
}

Yaml with_positions(const Yaml& root, const Positions& positions) {
  Positions unwritten = positions;
  std::vector<Yaml> entries;
  const Yaml& layout = at(root, "layout");
  for (const Yaml& entry : layout.is_mapping() ? parts_of(layout) : std::span<const Yaml>()) {
    const auto wanted = unwritten.extract(entry.key);
    entries.push_back(!wanted || point_from(entry) == wanted.mapped() ? entry
                                                                      : yaml_from(wanted.mapped()).under(entry.key));
  }
  for (const Yaml& node : parts_of(at(root, "nodes"))) {
    if (const auto wanted = unwritten.extract(node.key)) entries.push_back(yaml_from(wanted.mapped()).under(node.key));
  }
  return put(root, "layout", entries.empty() ? Yaml() : model::mapping(std::move(entries)));
}

std::vector<Note> notes_of(const Yaml& root) {
  std::vector<Note> notes;
  for (const Yaml& note : parts_of(at(root, Path{"layout", kNotes})))
    notes.push_back({point_from(at(note, "at")).value_or(Point{}), at(note, "text").text});
  return notes;
}

Yaml with_notes(const Yaml& root, const std::vector<Note>& notes) {
  if (notes == notes_of(root)) return root;
  std::vector<Yaml> items;
  items.reserve(notes.size());
  for (const Note& note : notes)
    items.push_back(model::mapping({yaml_from(note.at).under("at"), model::scalar(note.text).under("text")}));
  const Yaml changed = put(root, Path{"layout", kNotes}, items.empty() ? Yaml() : model::list(std::move(items)));
  return parts_of(at(changed, "layout")).empty() ? put(changed, "layout", {}) : changed;
}

}  // namespace millrace::designer
