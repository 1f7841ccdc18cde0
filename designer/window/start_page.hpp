// What is shown while no job is open: the recent jobs and the samples.
#pragma once

#include <QListWidget>

namespace millrace::designer {

QStringList recent_jobs();
void note_recent_job(const QString& path);

class StartPage : public QWidget {
  Q_OBJECT

 public:
  explicit StartPage(const QList<QAction*>& actions);

  QListWidget* samples() const { return samples_; }
  QListWidget* recent() const { return recent_; }

 Q_SIGNALS:
  void chosen(const QString& path);

 protected:
  void showEvent(QShowEvent* event) override;

 private:
  QListWidget* make_list();

  QListWidget* recent_;
  QListWidget* samples_;
};

}  // namespace millrace::designer
