#include "designer/core/problem.hpp"

#include <QJsonArray>

#include "designer/core/text.hpp"
#include "model/schema.hpp"

namespace millrace::designer {

std::optional<Problem> Problem::from(const QString& kind, const QJsonObject& event, const Yaml& job,
                                     const QString& path) {
  const qsizetype severity = QStringList{"note", "warning", "error"}.indexOf(kind);
  if (severity < 0) return std::nullopt;
  const QString place = event["place"].toString();
  Problem problem{.text = event["message"].toString(), .elsewhere = place};
  if (const QString folder = path.left(path.lastIndexOf('/') + 1); place.startsWith(folder))
    problem.elsewhere.remove(0, folder.size());
  if (place == path || place.startsWith(path + ':')) {
    problem = in_text(place, problem.text);
    problem.path = path_to(job, problem.line, place.section(':', -1).toInt());
  }
  problem.severity = static_cast<model::Severity>(severity);
  // A node of a child job is caller/node.
  const QString node = event["node"].toString();
  problem.node = utf8(at(job, "nodes").find(utf8(node)) != nullptr ? node : node.section('/', 0, 0));
  if (problem.node.empty() && problem.path.size() > 1 && problem.path[0] == "nodes") problem.node = problem.path[1];
  // What comes through an alias is written elsewhere.
  if (!problem.node.empty() && problem.path.size() > 1 && problem.path[0] == "nodes") problem.path[1] = problem.node;
  return problem;
}

Problem Problem::in_text(const QString& place, const QString& text) {
  return {.text = text, .line = place.section(':', -2, -2).toInt()};
}

Schema columns_from(const QJsonObject& event) {
  Schema schema;
  const QJsonArray columns = event["columns"].toArray();
  for (const QJsonValue column : columns) {
    schema.push_back({utf8(column["name"].toString()), model::parse_type(utf8(column["type"].toString()), ""),
                      !column["nullable"].toBool(), utf8(column["number_format"].toString())});
  }
  return schema;
}

}  // namespace millrace::designer
