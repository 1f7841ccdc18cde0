// The merged rows of a port, each with its source rows and with what was picked from them.
#pragma once

#include "runner/commands.hpp"
#include "runtime/probe.hpp"

namespace millrace::runner {

struct Explanation {
  struct Pick {
    std::string column;                // Of the merged row.
    std::optional<std::size_t> input;  // The column of the source rows that it comes from.
    std::string function;
    Integer source_row;  // From 1; 0 for none.
    Integer candidates;
  };

  struct Source {
    Integer number;
    model::Cells cells;
  };

  struct Group {
    Integer number = 0;  // Among the merged rows, from 1.
    model::Cells merged{};
    std::vector<Pick> picks{};
    std::vector<Source> sources{};  // The first of them, and all that won.
    std::size_t source_count = 0;
  };

  Schema merged;
  Schema sources;
  std::vector<Group> groups;
};

// Runs the job as far as these probes.
using Rehearse = std::function<runtime::Outcome(std::span<runtime::Probe>)>;

// The job is rehearsed two or three times, so that memory does not follow its input. Throws a Mistake if no port
// explains this one.
runtime::Outcome explain(const model::Job& job, const ExplainCall& call, const Rehearse& rehearse, Explanation& found);

std::string as_text(const Explanation& explanation);

}  // namespace millrace::runner
