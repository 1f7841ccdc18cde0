#include "runner/console.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <iostream>
#include <utility>

#include "base/table.hpp"

namespace millrace::runner {
namespace {

constexpr std::string_view kClearLine = "\r\x1B[K";

// "12 rows in, 5 out, 1 rejected"
std::string counts_of(const runtime::NodeReport& node) {
  Names parts;
  const auto add = [&](std::uint64_t rows, const std::string& what) {
    parts.push_back((parts.empty() ? counted(rows, "row") : with_commas(rows)) + " " + what);
  };
  if (node.has_inputs) add(node.rows_in, node.outputs.empty() ? "written" : "in");
  for (const auto& [port, rows] : node.outputs) {
    if (port == "main") add(rows, node.has_inputs ? "out" : "read");
    if (port != "main" && port != "reject" && rows > 0) add(rows, port);
  }
  if (node.rejected > 0) add(node.rejected, "rejected");
  if (parts.empty()) parts.emplace_back("done");
  if (node.runs > 1) parts.push_back("in " + counted(node.runs, "run"));
  return fmt::to_string(fmt::join(parts, ", "));
}

}  // namespace

void Console::write(std::string_view text) {
  std::cerr << fmt::format("{}{}", std::exchange(showing_progress_, false) ? kClearLine : "", text);
}

void Console::message(const model::Message& message) { write(to_string(message) + "\n"); }

void Console::progress(const runtime::Progress& progress) {
  constexpr std::size_t kBar = 24;
  winsize window{};
  if (::ioctl(STDERR_FILENO, TIOCGWINSZ, &window) != 0) return;
  const auto node = std::ranges::find(progress.nodes, progress.node, &runtime::NodeReport::name);
  const std::string line =
      fmt::format("[{:<{}}] {:3.0f}%  {}: {}", std::string(static_cast<std::size_t>(progress.fraction * kBar), '#'),
                  kBar, 100 * progress.fraction, progress.node, counts_of(*node));
  std::string fitted = format_table({{line}}, {.widest_cell = window.ws_col > 1 ? window.ws_col - 1U : 79U});
  fitted.pop_back();
  write(fitted);
  showing_progress_ = true;
}

void Console::summary(const std::vector<runtime::NodeReport>& nodes) {
  std::vector<Names> rows;
  for (const runtime::NodeReport& node : nodes) {
    rows.push_back({node.name, counts_of(node)});
    for (const std::string& note : node.notes) rows.push_back({"", note});
  }
  write(format_table(std::move(rows)));
}

}  // namespace millrace::runner
