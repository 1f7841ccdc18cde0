#include "runner/events.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cstring>
#include <iostream>
#include <nlohmann/json.hpp>

#include "base/field_formats.hpp"
#include "runtime/journal.hpp"

namespace millrace::runner {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kVersion = 1;

// Losing its listener must not cost a job its work.
void write(File& file, std::string_view kind, const Json& facts) {
  const Integer millis = runtime::now() / 1000;
  Json event = {{"version", kVersion}, {"event", kind}, {"time", static_cast<double>(millis) / 1000}};
  event.update(facts);
  try {
    if (file)
      write_all(file.descriptor(), event.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n", file.name());
  } catch (const std::system_error& error) {
    std::cerr << fmt::format("warning: {}; there are no further events\n", error.what());
    file = File();
  }
}

Json counts_as_json(const runtime::NodeReport& node) {
  Json ports = Json::object();
  for (const auto& [port, rows] : node.outputs) ports[port] = rows;
  return {{"rows_in", node.rows_in}, {"rows_out", ports}, {"rows_rejected", node.rejected}};
}

Json as_json(const model::Cells& row) {
  Json values = Json::array();
  for (const std::optional<std::string>& cell : row) values.push_back(cell ? Json(*cell) : Json());
  return values;
}

}  // namespace

Events::Events(const std::string& path)
    : file_(path == "-" ? ::dup(STDOUT_FILENO) : ::open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666),
            path) {
  if (!file_) throw model::Mistake("--events", fmt::format("cannot write {}: {}", path, std::strerror(errno)));
}

void Events::start(const std::string& job_file) { write(file_, "start", {{"file", job_file}}); }

void Events::job(const runtime::RunNames& names) {
  write(file_, "job", {{"job", names.job}, {"context", names.context}, {"run", names.run}, {"system_pid", ::getpid()}});
}

void Events::subjob(std::string_view kind, const Names& nodes) { write(file_, kind, {{"nodes", nodes}}); }

void Events::message(const model::Message& message) {
  constexpr std::array<std::string_view, 3> kKinds = {"note", "warning", "error"};
  write(file_, kKinds.at(static_cast<std::size_t>(message.severity)),
        {{"place", message.place}, {"node", message.node}, {"message", message.text}});
}

void Events::progress(const runtime::Progress& progress) {
  Json nodes = Json::object();
  for (const runtime::NodeReport& node : progress.nodes) nodes[node.name] = counts_as_json(node);
  write(file_, "progress", {{"node", progress.node}, {"fraction", progress.fraction}, {"nodes", nodes}});
}

void Events::node(const runtime::NodeReport& node, runtime::Outcome outcome) {
  Json facts = {{"node", node.name},
                {"type", node.type},
                {"status", outcome == runtime::Outcome::kSucceeded ? "success" : "failure"}};
  facts.update(counts_as_json(node));
  facts["notes"] = node.notes;
  facts["variables"] = node.all_variables();
  facts["statistics"] = node.statistics;
  facts["runs"] = node.runs;
  facts["seconds"] = static_cast<double>(node.micros) / 1e6;
  facts["busy_seconds"] = node.busy_seconds;
  write(file_, "node", facts);
}

void Events::columns(const std::string& port, const Schema& schema, const Names& notes) {
  Json columns = Json::array();
  for (const Field& field : schema) {
    columns.push_back({{"name", field.name}, {"type", type_name(field.type)}, {"nullable", !field.required}});
    if (is_numeric_text(field)) columns.back()["number_format"] = field.format;
  }
  write(file_, "columns", {{"port", port}, {"columns", columns}, {"notes", notes}});
}

void Events::rows(const std::vector<model::Cells>& cells, bool sampled) {
  Json rows = Json::array();
  for (const model::Cells& row : cells) rows.push_back(as_json(row));
  write(file_, "rows", {{"rows", rows}, {"sampled", sampled}});
}

void Events::explanation(const Explanation& found) {
  Json groups = Json::array();
  for (const Explanation::Group& group : found.groups) {
    Json picks = Json::array();
    for (const Explanation::Pick& pick : group.picks) {
      picks.push_back({{"column", pick.column},
                       {"input", pick.input ? Json(*pick.input) : Json()},
                       {"function", pick.function},
                       {"source_row", pick.source_row > 0 ? Json(pick.source_row) : Json()},
                       {"candidates", pick.candidates}});
    }
    Json sources = Json::array();
    for (const auto& [number, cells] : group.sources) sources.push_back({{"row", number}, {"cells", as_json(cells)}});
    groups.push_back(
        {{"row", group.number}, {"picks", picks}, {"sources", sources}, {"source_count", group.source_count}});
  }
  write(file_, "explanation", {{"source_columns", names_of(found.sources)}, {"groups", groups}});
}

void Events::end(std::string_view status, double seconds) {
  write(file_, "end", {{"status", status}, {"seconds", seconds}});
}

}  // namespace millrace::runner
