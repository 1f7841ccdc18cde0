#include "designer/core/run.hpp"

#include <QJsonArray>

#include "designer/core/text.hpp"

namespace millrace::designer {

void Run::start(const Installed& installed, const JobText& job, const Yaml& parsed, const QStringList& arguments) {
  job_ = parsed;
  path_ = job.path;
  nodes_.clear();
  ended_.clear();
  problems_.clear();
  fraction_ = 0;
  end_ = {};
  child_ = Child::start(installed, "run", job, QStringList{"--quiet"} + arguments,
                        [this](const QString& kind, const QJsonObject& event) { hear(kind, event); });
  Q_EMIT started();
  Q_EMIT changed();
}

void Run::stop() {
  if (child_) child_->stop();
}

const NodeRun* Run::node(const std::string& name) const {
  const auto found = nodes_.find(name);
  return found != nodes_.end() ? &found->second : nullptr;
}

void Run::hear(const QString& kind, const QJsonObject& event) {
  const double time = event["time"].toDouble();
  if (kind == "output") return Q_EMIT printed(event["text"].toString(), model::Severity::kNote);
  if (kind == "job") {
    began_ = time;
    say(QString("Running %1 in the context %2.").arg(event["job"].toString(), event["context"].toString()));
  } else if (kind == "begin" || kind == "skip") {
    const QJsonArray names = event["nodes"].toArray();
    for (const QJsonValue name : names)
      nodes_[utf8(name.toString())] = {kind == "begin" ? NodeRun::State::kRunning : NodeRun::State::kSkipped, time};
  } else if (kind == "progress") {
    fraction_ = event["fraction"].toDouble();
    const QJsonObject nodes = event["nodes"].toObject();
    for (auto node = nodes.begin(); node != nodes.end(); ++node) count(node.key(), node->toObject(), time);
  } else if (kind == "node") {
    hear_node(event);
  } else if (kind == "end") {
    hear_end(event);
  } else if (std::optional<Problem> problem = Problem::from(kind, event, job_, path_)) {
    problem->from_run = true;
    say((problem->node.empty() ? "" : qt(problem->node) + ": ") + problem->full_text(), problem->severity);
    problems_.push_back(std::move(*problem));
  }
  Q_EMIT changed();
}

void Run::hear_node(const QJsonObject& event) {
  const QString name = event["node"].toString();
  NodeRun& node = nodes_[utf8(name)];
  count(name, event, node.began + event["seconds"].toDouble());
  node.state = event["status"] == "success" ? NodeRun::State::kSucceeded : NodeRun::State::kFailed;
  node.end = event;
  ended_.push_back(utf8(name));
  if (node.state != NodeRun::State::kSucceeded) return;
  const QString rows = event["variables"]["NB_LINE"].toString();
  say(QString("%1: %2").arg(name, qt(counted(rows.toULongLong(), "row"))));
  const QJsonArray notes = event["notes"].toArray();
  for (const QJsonValue note : notes) say(name + ": " + note.toString());
}

void Run::hear_end(const QJsonObject& event) {
  end_ = event;
  child_.reset();
  for (auto& [name, node] : nodes_) {
    if (node.state == NodeRun::State::kRunning) node.state = NodeRun::State::kSkipped;
  }
  const QString status = event["status"].toString();
  if (status == "success") return say(QString("Done in %1 s.").arg(event["seconds"].toDouble(), 0, 'f', 3));
  if (status == "stopped")
    return say("Stopped. Outputs that were not finished are unchanged.", model::Severity::kWarning);
  say(status == "invalid" ? "Nothing ran." : "Failed. The outputs of the failed subjob are unchanged.",
      model::Severity::kError);
}

void Run::count(const QString& name, const QJsonObject& counts, double time) {
  const auto found = nodes_.find(utf8(name));
  if (found == nodes_.end()) return;
  NodeRun& node = found->second;
  const QJsonObject ports = counts["rows_out"].toObject();
  for (auto port = ports.begin(); port != ports.end(); ++port) {
    const qint64 rows = port->toInteger();
    node.ports[utf8(port.key())] = {rows, time > node.began ? static_cast<double>(rows) / (time - node.began) : 0};
  }
}

void Run::say(const QString& line, model::Severity severity) { Q_EMIT printed(line + '\n', severity); }

}  // namespace millrace::designer
