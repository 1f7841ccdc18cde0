// Tells programs about a run, as JSON Lines. docs/events.md describes them.
#pragma once

#include "base/file.hpp"
#include "model/node_variables.hpp"
#include "runner/explanation.hpp"
#include "runtime/observer.hpp"

namespace millrace::runner {

class Events {
 public:
  // "-" is stdout. Throws a Mistake.
  explicit Events(const std::string& path);

  void start(const std::string& job_file);
  void job(const runtime::RunNames& names);
  void subjob(std::string_view kind, const Names& nodes);
  void message(const model::Message& message);
  void progress(const runtime::Progress& progress);
  void node(const runtime::NodeReport& node, runtime::Outcome outcome);
  void columns(const std::string& port, const Schema& schema, const Names& notes);
  void rows(const std::vector<model::Cells>& cells, bool sampled);
  void explanation(const Explanation& found);
  void end(std::string_view status, double seconds);

 private:
  File file_;
};

}  // namespace millrace::runner
