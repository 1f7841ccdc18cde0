#include "runner/explanation.hpp"

#include <fmt/core.h>

#include <charconv>
#include <ranges>

#include <millrace/context.hpp>

#include "base/table.hpp"
#include "model/edit/values.hpp"

namespace millrace::runner {
namespace {

using Group = Explanation::Group;
using runtime::Outcome;
using runtime::Probe;

constexpr std::size_t kShownCells = 100'000;  // Of all source rows, roughly.
constexpr std::array<std::string_view, 5> kFacts = {"column", "function", "value", "source_row", "candidates"};

Integer integer_in(std::optional<std::string_view> cell) {
  Integer value = 0;
  if (cell) std::from_chars(cell->data(), cell->data() + cell->size(), value);
  return value;
}

// By the first row of the node's tables that has this `output`, or else by the name itself.
std::string input_name(const model::Node& node, const std::string& output) {
  for (const model::Parameter& table : node.type->parameters) {
    const model::Yaml& written = at(node.yaml, table.name);
    for (const model::Yaml& row :
         find_named(table.columns, "output") != nullptr ? written.list() : std::span<const model::Yaml>()) {
      if (at(row, "output").text == output && row.find("input") != nullptr) return at(row, "input").text;
    }
  }
  return output;
}

// So that 1.5 and 1.50 are one key, and 007 is that of the number 7.
std::string_view plainest(std::string_view text, Type type) {
  if (!is_number(type)) return text;
  if (text.contains('.') && !text.contains('e')) text = text.substr(0, text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.remove_suffix(1);
  return text.substr(std::min(text.find_first_not_of('0'), text.size()));
}

class Explainer {
 public:
  Explainer(const model::Job& job, const ExplainCall& call, Explanation& found)
      : call_(call), found_(found), merged_{job.outlet(call.port, "explain")}, node_(job.nodes[merged_.outlet.node]) {
    const model::Port* const port =
        node_.type != nullptr ? node_.type->provenance_of(node_.type->outputs[merged_.outlet.port].name) : nullptr;
    if (port == nullptr || node_.links.empty()) {
      throw model::Mistake("explain", fmt::format("nothing explains {}; name a node that merges the rows of an input, "
                                                  "such as a survive_fields",
                                                  in_quotes(call.port)));
    }
    provenance_.outlet = {merged_.outlet.node, static_cast<std::size_t>(port - node_.type->outputs.data())};
    sources_.outlet = node_.links[0].from;
  }

  Outcome run(const Rehearse& rehearse) {
    std::array probes{provenance_, merged_, sources_};
    probes[0].visit = [&](const Schema& schema, Probe::Row row) { return take_pick(schema, row); };
    probes[1].visit = [&](const Schema& /*schema*/, Probe::Row row) { return take_merged(row); };
    probes[2].visit = [&](const Schema& schema, Probe::Row row) { return take_source(schema, row); };
    probes[0].on_restart = [&] { forget_picks(); };
    probes[1].on_restart = [&] { seen_merged_ = 0; };
    probes[2].on_restart = [&] { forget_sources(); };
    // With a filter, which merged rows are wanted is known only once the picks are.
    const std::size_t together = call_.only_conflicts ? 1 : 2;
    Outcome outcome = rehearse(std::span(probes).first(together));
    close_group();
    if (outcome == Outcome::kSucceeded && together == 1) outcome = rehearse({&probes[1], 1});
    if (outcome != Outcome::kSucceeded) return outcome;
    found_.merged = probes[1].schema;
    found_.groups.assign_range(groups_ | std::views::values | std::views::as_rvalue);
    index_groups(probes[0].schema);
    outcome = rehearse({&probes[2], 1});
    found_.sources = probes[2].schema;
    const ColumnFinder inputs(names_of(found_.sources));
    for (Group& group : found_.groups) {
      for (Explanation::Pick& pick : group.picks) pick.input = inputs.find(input_name(node_, pick.column));
    }
    return outcome;
  }

 private:
  bool take_pick(const Schema& schema, Probe::Row row) {
    if (schema.size() < kFacts.size() ||
        !std::ranges::equal(std::span(schema).last(kFacts.size()), kFacts, {}, &Field::name))
      throw Error(
          fmt::format("the port that explains {} must end with the columns column, function, value, source_row "
                      "and candidates; this is a fault of the plugin",
                      call_.port));
    const Probe::Row facts = row.last(kFacts.size());
    if (!picks_.empty() && picks_[0].column == facts[0]) close_group();
    picks_.emplace_back(std::string(facts[0].value_or("")), std::nullopt, std::string(facts[1].value_or("")),
                        integer_in(facts[3]), integer_in(facts[4]));
    return picked_groups_ < call_.rows;
  }

  void forget_picks() {
    groups_.clear();
    picks_.clear();
    picked_groups_ = 0;
    seen_groups_ = 0;
  }

  void close_group() {
    const Integer number = ++seen_groups_;
    const bool wanted = call_.only_conflicts
                            ? std::ranges::any_of(picks_, [](const auto& pick) { return pick.candidates > 1; })
                            : !picks_.empty();
    if (wanted && picked_groups_++ < call_.rows) groups_.try_emplace(number, number).first->second.picks = picks_;
    picks_.clear();
  }

  bool take_merged(Probe::Row row) {
    const Integer number = ++seen_merged_;
    if (!call_.only_conflicts || groups_.contains(number))
      groups_.try_emplace(number, number).first->second.merged.assign_range(row | std::views::transform(Probe::owned));
    return call_.only_conflicts ? groups_.upper_bound(number) != groups_.end() : std::cmp_less(number, call_.rows);
  }

  // Nothing for a null, unless the node merges those.
  template <class Row>
  std::optional<std::string> key_of(const Row& row, std::span<const std::size_t> columns) const {
    std::string key;
    for (const auto [column, merged] : std::views::zip(columns, merged_keys_)) {
      if (!row[column] && !merges_nulls_) return std::nullopt;
      key.append(row[column] ? plainest(*row[column], found_.merged[merged].type) : "\xFE").push_back('\xFF');
    }
    return key;
  }

  void index_groups(const Schema& provenance) {
    const ColumnFinder merged(names_of(found_.merged));
    for (const Field& key : provenance | std::views::reverse | std::views::drop(kFacts.size())) {
      const std::optional<std::size_t> column = merged.find(key.name).or_else(
          [&] { return key.name.starts_with("key_") ? merged.find(key.name.substr(4)) : std::nullopt; });
      if (column) merged_keys_.push_back(*column);
    }
    for (Group& group : found_.groups) {
      group.merged.resize(found_.merged.size());
      if (const std::optional<std::string> key = key_of(group.merged, merged_keys_)) by_key_[*key] = &group;
      for (const Explanation::Pick& pick : group.picks) winners_[pick.source_row] = &group;
    }
  }

  bool take_source(const Schema& schema, Probe::Row row) {
    if (++seen_sources_ == 1) {
      most_sources_ = std::clamp<std::size_t>(kShownCells / (found_.groups.size() * schema.size() + 1), 10, 50);
      const ColumnFinder inputs(names_of(schema));
      for (const std::size_t column : merged_keys_) {
        if (const auto input = inputs.find(input_name(node_, found_.merged[column].name)))
          source_keys_.push_back(*input);
      }
    }
    const auto winner = winners_.find(seen_sources_);
    const std::optional<std::string> key = key_of(row, source_keys_);
    const auto member = key ? by_key_.find(*key) : by_key_.end();
    Group* const group = winner != winners_.end() ? winner->second : member != by_key_.end() ? member->second : nullptr;
    if (group != nullptr && (++group->source_count <= most_sources_ || winner != winners_.end()))
      group->sources.emplace_back(seen_sources_,
                                  model::Cells(std::from_range, row | std::views::transform(Probe::owned)));
    return !found_.groups.empty();
  }

  void forget_sources() {
    seen_sources_ = 0;
    source_keys_.clear();
    for (Group& group : found_.groups) {
      group.sources.clear();
      group.source_count = 0;
    }
  }

  const ExplainCall& call_;
  Explanation& found_;
  Probe merged_;
  Probe provenance_{};
  Probe sources_{};
  const model::Node& node_;
  bool merges_nulls_ = at(node_.yaml, "null_keys").text == "merge";

  std::map<Integer, Group> groups_;
  std::vector<Explanation::Pick> picks_;  // Of the group that is coming in.
  std::size_t picked_groups_ = 0;
  Integer seen_groups_ = 0;
  Integer seen_merged_ = 0;
  Integer seen_sources_ = 0;

  std::size_t most_sources_ = 0;  // In a group, besides those that won.
  std::vector<std::size_t> merged_keys_;
  std::vector<std::size_t> source_keys_;
  std::unordered_map<std::string, Group*> by_key_;
  std::unordered_map<Integer, Group*> winners_;
};

Names texts_of(const std::string& first, const model::Cells& cells) {
  Names texts = {first};
  for (const std::optional<std::string>& cell : cells) texts.push_back(cell.value_or(""));
  return texts;
}

std::string table_of(const std::string& first, const Schema& schema, std::vector<Names> rows) {
  Names& header = *rows.insert(rows.begin(), names_of(schema));
  header.insert(header.begin(), first);
  return format_table(std::move(rows), {.has_header = true, .widest_cell = 40});
}

}  // namespace

Outcome explain(const model::Job& job, const ExplainCall& call, const Rehearse& rehearse, Explanation& found) {
  return Explainer(job, call, found).run(rehearse);
}

std::string as_text(const Explanation& explanation) {
  std::string text;
  for (const Group& group : explanation.groups) {
    std::vector<Names> sources;
    sources.reserve(group.sources.size());
    for (const auto& [number, cells] : group.sources) sources.push_back(texts_of(std::to_string(number), cells));
    text += table_of("merged", explanation.merged, {texts_of(std::to_string(group.number), group.merged)});
    text += table_of("source", explanation.sources, std::move(sources));
    if (group.source_count > group.sources.size())
      text += fmt::format("and {} more\n", with_commas(group.source_count - group.sources.size()));
    for (const Explanation::Pick& pick : group.picks) {
      if (pick.source_row == 0) continue;
      text += fmt::format("{}: {} took row {}{}\n", printable(pick.column), pick.function, pick.source_row,
                          pick.candidates > 1 ? fmt::format(", among {} different values", pick.candidates) : "");
    }
    text += '\n';
  }
  return text;
}

}  // namespace millrace::runner
