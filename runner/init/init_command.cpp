// init: looks at a data file, and writes a commented job that merges it.
#include <fmt/format.h>

#include <ranges>

#include "model/edit/emit.hpp"
#include "model/edit/values.hpp"
#include "model/paths.hpp"
#include "model/variables.hpp"
#include "runner/init/proposal.hpp"
#include "runner/reporter.hpp"
#include "runtime/run.hpp"

namespace millrace::runner {
namespace {

namespace fs = std::filesystem;
using model::scalar;
using model::Yaml;

constexpr std::size_t kMostCells = 2'000'000;
constexpr std::size_t kMostRows = 50'000;

Yaml name_of(const ColumnProfile* column) { return scalar(model::verbatim(column->field.name)); }
std::string in_flow(const Yaml& value) { return model::emit_value(value, {.in_flow = true}); }

// Any file that no node claims is tried as CSV.
Yaml reader_of(const model::Catalog& catalog, const std::string& path, const Names& parameters) {
  Yaml reader = node_that_reads(catalog, path);
  if (reader.is_nothing()) reader = put(node_that_reads(catalog, ".csv"), "path", scalar(path));
  for (const std::string& parameter : parameters) {
    const std::size_t sign = parameter.find('=');
    if (sign == std::string::npos)
      throw model::Mistake("--set", in_quotes(parameter) + " has no value; write name=value");
    reader = put(reader, parameter.substr(0, sign), scalar(model::verbatim(parameter.substr(sign + 1))));
  }
  return reader;
}

// Null if the file cannot be read. It has then said why.
std::optional<Profile> look_at(const Library& library, const InitCall& call) {
  const Yaml nodes =
      model::mapping({reader_of(library.catalog(), model::verbatim(call.data), call.parameters).under("data")});
  const model::Job job = model::Job::read(Yaml::parse(emit_document(model::mapping({nodes.under("nodes")})), "init"),
                                          "", library.catalog());
  Reporter reporter({.quiet = true}, false);
  runtime::Process process(library, {.sample = true});
  runtime::Session session(process, job, {}, reporter);
  runtime::Probe probe{.outlet = {0, 0}, .most_rows = kMostRows, .most_cells = kMostCells};
  if (rehearse(session, {&probe, 1}) != Outcome::kSucceeded) return std::nullopt;
  probe.has_enough |= process.left_input_out;
  return Profile(probe);
}

std::string unused_name(std::string name, const Profile& profile) {
  while (std::ranges::any_of(profile.columns,
                             [&](const ColumnProfile& column) { return fold(column.field.name) == name; }))
    name += '_';
  return name;
}

// From the node after `data`, up to the key.
std::string grouping_text(const Proposal& proposal, const Profile& profile) {
  if (!proposal.matched.empty()) {
    const std::vector<Yaml> columns(std::from_range, proposal.matched | std::views::transform(name_of));
    return fmt::format(
        R"(  # No column is a key, so this finds the rows that are alike in these, and numbers each group.
  matched:
    type: match
    input: data
    columns:{}

  merged:
    type: survive_fields
    input: matched
    key: [group_id]
)",
        in_flow(model::list(columns)));
  }
  const std::string text = "  merged:\n    type: survive_fields\n    input: data\n";
  if (proposal.key == nullptr)
    return text +
           "    # No column looks like a key, so all rows become one. Name the columns that tell rows apart.\n    key: "
           "[]\n";
  return text + fmt::format("    # Rows with the same key become one. It has {} in {}{}.\n    key:{}\n",
                            counted(proposal.key->distinct, "value"), profile.is_whole ? "" : "the first ",
                            counted(profile.rows, "row"), in_flow(model::list({name_of(proposal.key)})));
}

std::string operations_text(const Proposal& proposal, const Profile& profile) {
  std::string text = "    # How each other column is made. `millrace nodes` lists the functions.\n    operations:\n";
  // A match renames the columns that are named like its own.
  Schema fields(std::from_range, profile.columns | std::views::transform(&ColumnProfile::field));
  if (!proposal.matched.empty()) fields = with_columns(fields, "earlier_", {{"group_id"}, {"score"}});
  const auto merged_name_of = [&](const ColumnProfile* column) {
    return scalar(model::verbatim(fields[static_cast<std::size_t>(column - profile.columns.data())].name));
  };
  for (const auto& [column, function, reason, rank] : proposal.rules) {
    const Yaml operation = model::mapping({merged_name_of(column).under("input"), scalar(function).under("function"),
                                           rank != nullptr ? merged_name_of(rank).under("rank") : Yaml()});
    text += fmt::format("      -{}  # {}\n", in_flow(operation), reason);
  }
  return text +
         fmt::format("      - {{output: {}, function: count}}  # how many were merged\n", unused_name("rows", profile));
}

}  // namespace

Outcome write_first_job(const Library& library, const InitCall& call) {
  const std::string name = fs::path(call.data).filename();
  const std::string stem = name.substr(0, name.find('.', 1));
  const fs::path job = call.job.empty() ? stem + ".yaml" : call.job;
  if (fs::exists(job) && (!call.replaces || fs::equivalent(job, call.data)))
    throw model::Mistake(job, "this file is there already; name another with -o, or use --force");
  const std::optional<Profile> profile = look_at(library, call);
  if (!profile)
    throw model::Mistake("init", "no job was written; a parameter is given as in --set encoding=windows-1252");

  const Proposal proposal(*profile);
  const std::string data = model::path_from(fs::absolute(job).parent_path(), call.data);
  Yaml reader = reader_of(library.catalog(), data, call.parameters);
  for (const ColumnProfile* column : proposal.declared)
    reader = put(reader, model::Path{"types", name_of(column).text}, scalar("decimal"));
  const std::string result = fmt::format("out/{}-merged.csv", stem);
  runtime::write_whole(
      job,
      fmt::format("# Merges {}. The key and the functions are guesses: see that they fit.\nnodes:\n  {}\n\n{}{}\n"
                  "  result:\n    type: csv_output\n    input: merged\n    path:{}\n",
                  printable(name), emit_item(reader.under("data"), {.indent = 2}), grouping_text(proposal, *profile),
                  operations_text(proposal, *profile), in_flow(scalar(model::verbatim(result)))));
  const std::string way = proposal.key != nullptr    ? "by " + in_quotes(proposal.key->field.name)
                          : proposal.matched.empty() ? "into one row"
                                                     : "the rows that are alike";
  print(fmt::format("{0}: merges {1}\nRead it, and then: millrace run {0}\n", printable(job.string()), way));
  return Outcome::kSucceeded;
}

}  // namespace millrace::runner
