// Passes what happens in a run to the console and the events, and ends the process when it is told to stop.
#pragma once

#include <chrono>
#include <mutex>
#include <thread>

#include "runner/commands.hpp"
#include "runner/console.hpp"
#include "runner/events.hpp"

namespace millrace::runner {

class Reporter : public runtime::Observer {
 public:
  // Before any other thread starts. With `summarise`, row counts and the outcome go to the console.
  Reporter(const JobCall& call, bool summarise);
  Reporter(const Reporter&) = delete;
  Reporter& operator=(const Reporter&) = delete;
  ~Reporter() override;

  void message(const model::Message& message) override;
  void progress(const runtime::Progress& progress) override;
  void show(const std::string& text, bool stdout_is_taken) override;
  void job_began(const runtime::RunNames& names) override;
  void subjob_began(const Names& nodes) override;
  void subjob_skipped(const Names& nodes) override;
  void subjob_ended(const std::vector<runtime::NodeReport>& nodes, Outcome outcome) override;
  void end(Outcome outcome);

  // Calls `write` with the events, if there are any.
  template <class Write>
  void record(Write write) {
    const std::scoped_lock lock(mutex_);
    if (events_) write(*events_);
  }

 private:
  void await_signal();
  double seconds() const { return std::chrono::duration<double>(std::chrono::steady_clock::now() - started_).count(); }

  std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
  bool quiet_;
  bool summarise_;
  std::mutex mutex_;
  Console console_;
  std::optional<Events> events_;
  std::thread watcher_;
};

}  // namespace millrace::runner
