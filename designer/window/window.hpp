// The main window: a tab for each open job.
#pragma once

#include <QComboBox>
#include <QFileInfo>
#include <QMainWindow>
#include <QProgressBar>
#include <QStackedWidget>
#include <QUndoGroup>

#include "designer/window/job_page.hpp"
#include "designer/window/start_page.hpp"

namespace millrace::designer {

class Window : public QMainWindow {
 public:
  explicit Window(const Installed& installed);
  ~Window() override;

  // Null on the start page.
  JobPage* page() const { return static_cast<JobPage*>(tabs_->currentWidget()); }
  StartPage* start_page() const { return start_; }
  QComboBox* contexts() const { return contexts_; }

  // A data file becomes the input of a new job. Null if it cannot be read, which a message says, and for a Talend
  // job, which opens once it is converted.
  JobPage* open(const QString& path);
  JobPage* create();
  // Writes a merge job beside the file, and opens that.
  void merge(const QString& data_file);
  // Opens the unsaved work that a crash has left.
  void recover();

 protected:
  void closeEvent(QCloseEvent* event) override;
  void dragEnterEvent(QDragEnterEvent* event) override;
  void dropEvent(QDropEvent* event) override;

 private:
  // In menus.cpp.
  void make_menus();
  void make_file_menu(QToolBar* tools);
  void make_edit_menu(QToolBar* tools);
  void make_job_menu(QToolBar* tools);
  void make_view_menu(QToolBar* tools);
  // One that needs a job. What is being typed is committed first.
  QAction* add_action(QMenu* menu, const QString& title, const QList<QKeySequence>& keys, std::string_view icon_path,
                      const std::function<void(JobPage&)>& action);
  // The same, but its keys work only on the canvas, in whose menu it is too.
  QAction* add_canvas_action(QMenu* menu, const QString& title, const QList<QKeySequence>& keys,
                             std::string_view icon_path, const std::function<void(Canvas&)>& action);

  // In new_jobs.cpp.
  void have_written(const QStringList& arguments, const std::function<void(const QString& report)>& take,
                    const std::function<void(const QString& complaint)>& fail);
  void import(const QFileInfo& item);

  JobPage* add_page(const QString& path, std::string text);
  void finish_typing();
  // Each gives whether it was done.
  bool save(JobPage& job, bool asks_where);
  bool close_page(JobPage& job);
  void complain(const QString& text);
  void show_state();
  void show_contexts();

  const Installed& installed_;
  QStackedWidget* stack_ = new QStackedWidget;
  QTabWidget* tabs_ = new QTabWidget;
  StartPage* start_ = nullptr;
  QUndoGroup history_;
  QComboBox* contexts_ = new QComboBox;
  QProgressBar* progress_ = new QProgressBar;
  QAction* progress_place_ = nullptr;
  QAction* run_ = nullptr;
  QAction* stop_ = nullptr;
  QAction* yaml_ = nullptr;
  QList<QAction*> job_actions_;
  QList<QAction*> canvas_actions_;
};

}  // namespace millrace::designer
