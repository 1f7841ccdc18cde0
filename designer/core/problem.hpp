// What the runner says about a job, and about the columns of a port.
#pragma once

#include <QJsonObject>
#include <optional>

#include "designer/edits/outline.hpp"

namespace millrace::designer {

struct Problem {
  // Null unless the event is an error, a warning or a note. `job` is the one that was sent, as the file `path`.
  static std::optional<Problem> from(const QString& kind, const QJsonObject& event, const Yaml& job,
                                     const QString& path);
  // `place` ends with a line and a column.
  static Problem in_text(const QString& place, const QString& text);

  bool is_error() const { return severity == model::Severity::kError; }
  // With the place, if that is in another file.
  QString full_text() const { return elsewhere.isEmpty() ? text : elsewhere + ": " + text; }

  model::Severity severity = model::Severity::kError;
  QString text{};
  std::string node{};
  Path path{};  // Within the job.
  int line = 0;
  QString elsewhere{};
  bool from_run = false;
};

using Problems = std::vector<Problem>;

// Of a `columns` event.
Schema columns_from(const QJsonObject& event);

}  // namespace millrace::designer
