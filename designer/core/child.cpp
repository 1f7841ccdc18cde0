#include "designer/core/child.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <QCoreApplication>
#include <QJsonDocument>
#include <QSocketNotifier>

namespace millrace::designer {

Child::Child(Listener listener) : QObject(QCoreApplication::instance()), listener_(std::move(listener)) {
  connect(&process_, &QProcess::finished, this, &Child::finish);
  connect(
      &process_, &QProcess::errorOccurred, this,
      [this](QProcess::ProcessError error) {
        if (error == QProcess::FailedToStart) finish();
      },
      Qt::QueuedConnection);
  connect(&process_, &QProcess::readyReadStandardOutput, this,
          [this] { tell({{"event", "output"}, {"text", QString(process_.readAllStandardOutput())}}); });
}

Child::~Child() {
  process_.disconnect(this);
  process_.terminate();
  process_.waitForFinished();
}

void Child::Abandon::operator()(Child* child) const {
  child->abandoned_ = true;
  if (child->process_.state() == QProcess::NotRunning) return child->deleteLater();
  connect(&child->process_, &QProcess::finished, child, &QObject::deleteLater);
  child->stop();
}

Child::Handle Child::start(const Installed& installed, const QString& command, const JobText& job,
                           const QStringList& arguments, Listener listener) {
  Pipe events("a pipe for events");
  Handle child(new Child(std::move(listener)));
  child->events_ = std::move(events.reader);
  ::fcntl(child->events_.descriptor(), F_SETFL, O_NONBLOCK);
  child->notifier_ = new QSocketNotifier(child->events_.descriptor(), QSocketNotifier::Read, child.get());
  connect(child->notifier_, &QSocketNotifier::activated, child.get(), &Child::read_events);

  const int writer = events.writer.descriptor();
  QStringList all = {command, "--text", "/dev/stdin", "--events", QString("/dev/fd/%1").arg(writer)};
  if (!job.context.isEmpty()) all << "--context=" + job.context;
  QProcess& process = child->process_;
  if (command != "run") process.setStandardOutputFile(QProcess::nullDevice());
  process.setChildProcessModifier([writer] { ::fcntl(writer, F_SETFD, 0); });
  process.start(installed.runner, all << installed.options << job.path << arguments);
  process.write(job.text.data(), std::ssize(job.text));
  process.closeWriteChannel();
  return child;
}

void Child::read_events() {
  std::array<char, 1 << 16> buffer{};
  ssize_t size = 0;
  while ((size = ::read(events_.descriptor(), buffer.data(), buffer.size())) > 0) unread_.append(buffer.data(), size);
  if (size == 0) notifier_->setEnabled(false);
  const qsizetype whole = unread_.lastIndexOf('\n') + 1;
  const QList<QByteArray> lines = unread_.first(whole).split('\n');
  unread_.remove(0, whole);
  for (const QByteArray& line : lines) {
    if (!line.isEmpty()) tell(QJsonDocument::fromJson(line).object());
  }
}

// The end is told once the process is gone, and all that it printed has come.
void Child::tell(const QJsonObject& event) {
  const QString kind = event["event"].toString();
  if (kind == "end") {
    end_ = event;
  } else if (!abandoned_) {
    listener_(kind, event);
  }
}

void Child::finish() {
  read_events();
  if (end_.isEmpty()) {
    QString complaint = process_.readAllStandardError().trimmed();
    if (process_.exitStatus() == QProcess::CrashExit)
      complaint = "millrace ended without a word, as if a plugin had crashed; unfinished outputs are unchanged";
    tell({{"event", "error"}, {"message", complaint.isEmpty() ? process_.errorString() : complaint}});
    end_ = {{"status", "failure"}};
  }
  if (!abandoned_) listener_("end", end_);
}

}  // namespace millrace::designer
