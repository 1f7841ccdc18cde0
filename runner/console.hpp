// Shows a run to a person, on stderr.
#pragma once

#include "runtime/observer.hpp"

namespace millrace::runner {

class Console {
 public:
  void message(const model::Message& message);
  // Only on a terminal.
  void progress(const runtime::Progress& progress);
  void summary(const std::vector<runtime::NodeReport>& nodes);
  // In place of the progress bar.
  void write(std::string_view text);

 private:
  bool showing_progress_ = false;
};

}  // namespace millrace::runner
