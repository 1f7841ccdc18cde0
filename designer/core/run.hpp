// A run of a job, as far as it has come.
#pragma once

#include <QElapsedTimer>
#include <map>

#include "designer/core/child.hpp"
#include "designer/core/problem.hpp"

namespace millrace::designer {

struct NodeRun {
  enum class State : std::uint8_t { kRunning, kSucceeded, kFailed, kSkipped };

  struct Flow {
    qint64 rows = 0;
    double rows_per_second = 0;
  };

  State state = State::kRunning;  // Of its subjob.
  double began = 0;               // In seconds since 1970.
  std::map<std::string, Flow> ports{};
  QJsonObject end{};  // Its `node` event.
};

class Run : public QObject {
  Q_OBJECT

 public:
  void start(const Installed& installed, const JobText& job, const Yaml& parsed, const QStringList& arguments);
  void stop();

  bool is_running() const { return child_ != nullptr; }
  // Null for one that has not begun.
  const NodeRun* node(const std::string& name) const;
  // In the order in which they ended.
  const Names& ended() const { return ended_; }
  const Problems& problems() const { return problems_; }
  double began() const { return began_; }
  double fraction() const { return fraction_; }
  // Its `end` event. Empty until then.
  const QJsonObject& end() const { return end_; }

 Q_SIGNALS:
  void started();
  void changed();
  void printed(const QString& text, model::Severity severity);

 private:
  void hear(const QString& kind, const QJsonObject& event);
  void hear_node(const QJsonObject& event);
  void hear_end(const QJsonObject& event);
  void count(const QString& name, const QJsonObject& counts, double time);
  void say(const QString& line, model::Severity severity = model::Severity::kNote);

  Child::Handle child_;
  Yaml job_;
  QString path_;
  std::map<std::string, NodeRun> nodes_;
  Names ended_;
  Problems problems_;
  double began_ = 0;
  double fraction_ = 0;
  QJsonObject end_;
};

}  // namespace millrace::designer
