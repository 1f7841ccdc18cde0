// Jobs that the runner writes for the window: from a Talend item, or for a data file.
#include <QApplication>
#include <QDir>
#include <QMessageBox>

#include "designer/core/text.hpp"
#include "designer/window/window.hpp"
#include "model/paths.hpp"

namespace millrace::designer {

// `take` is given what the runner has printed, and `fail` its complaint if that is nothing.
void Window::have_written(const QStringList& arguments, const std::function<void(const QString&)>& take,
                          const std::function<void(const QString&)>& fail) {
  auto* const runner = new QProcess(this);
  const auto finish = [this, runner, take, fail] {
    runner->deleteLater();
    unsetCursor();
    const QString report = runner->readAllStandardOutput();
    if (report.isEmpty()) return fail(runner->readAllStandardError().trimmed());
    take(report);
  };
  connect(runner, &QProcess::finished, this, finish);
  setCursor(Qt::BusyCursor);
  runner->start(installed_.runner, arguments + installed_.options);
}

// The job is written beside its item. One that is there already is opened as it is.
void Window::import(const QFileInfo& item) {
  have_written(
      {"import", item.absoluteFilePath(), "-o", item.absolutePath()},
      [this](const QString& report) {
        // It begins with the job's path and its status.
        const QString first = report.section('\n', 0, 0);
        const QString status = first.section(": ", -1);
        JobPage* const job = open(first.section(": ", 0, -2));
        if (job == nullptr) return;
        if (status == "kept") return job->banner()->tell("This is the job from an earlier import, as it was saved.");
        job->banner()->tell(
            status == "converted" ? "This job was converted from Talend. Each node's description says how it differs."
                                  : "This job was converted from Talend, and needs work.",
            "Show the report", [this, report] {
              QMessageBox box(QMessageBox::Information, "Import", report.section('\n', 0, 30), QMessageBox::Ok, this);
              box.setTextFormat(Qt::PlainText);
              box.setDetailedText(report);
              box.exec();
            });
      },
      [this](const QString& complaint) { complain(complaint); });
}

void Window::merge(const QString& data_file) {
  const QFileInfo file(data_file);
  QString path = file.dir().absoluteFilePath(file.baseName() + ".yaml");
  for (int number = 2; QFile::exists(path); ++number)
    path = file.dir().absoluteFilePath(QString("%1-%2.yaml").arg(file.baseName(), QString::number(number)));
  have_written(
      {"init", file.absoluteFilePath(), "-o", path},
      [this, path](const QString& /*report*/) {
        JobPage* const job = open(path);
        if (job == nullptr) return;
        job->lead_to("merged");
        job->banner()->tell("The key and the functions are guesses. See that they fit, and then run the job.");
      },
      [this, data_file](const QString& complaint) {
        // Its form is the place to say how it is read.
        complain(complaint.section('\n', 0, 0));
        if (!node_that_reads(installed_.catalog, utf8(data_file)).is_nothing()) open(data_file);
      });
}

}  // namespace millrace::designer
