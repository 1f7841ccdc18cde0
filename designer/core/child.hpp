// One call of the runner in a child process, so that nothing it does can hold up or harm the window.
#pragma once

#include <QJsonObject>
#include <QProcess>
#include <functional>
#include <memory>

#include "base/file.hpp"
#include "designer/core/installed.hpp"

class QSocketNotifier;

namespace millrace::designer {

// A job as it is in the designer, which need not be as it is on disk.
struct JobText {
  QString path;
  std::string text;
  QString context;
};

// docs/events.md describes the events. The last is always `end`: if the process dies without one, an `error` and an
// `end` are made up.
class Child : public QObject {
 public:
  using Listener = std::function<void(const QString& kind, const QJsonObject& event)>;

  // Dropping it ends the process, and nothing more is heard of it.
  struct Abandon {
    void operator()(Child* child) const;
  };
  using Handle = std::unique_ptr<Child, Abandon>;

  // `arguments` follow the job. What the job prints comes as events of the kind `output`, with `text`.
  static Handle start(const Installed& installed, const QString& command, const JobText& job,
                      const QStringList& arguments, Listener listener);
  ~Child() override;

  void stop() { process_.terminate(); }

 private:
  explicit Child(Listener listener);

  void read_events();
  void tell(const QJsonObject& event);
  void finish();

  Listener listener_;
  QProcess process_;
  File events_;  // A pipe of their own, as stdout is the job's.
  QSocketNotifier* notifier_ = nullptr;
  QByteArray unread_;
  QJsonObject end_;
  bool abandoned_ = false;
};

}  // namespace millrace::designer
