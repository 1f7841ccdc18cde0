#include "designer/window/window.hpp"

#include <QApplication>
#include <QCloseEvent>
#include <QFileDialog>
#include <QMessageBox>
#include <QMimeData>
#include <QProcess>
#include <QSettings>

#include "designer/core/text.hpp"
#include "designer/look/icons.hpp"
#include "designer/look/theme.hpp"
#include "designer/window/run_settings.hpp"
#include "model/paths.hpp"

namespace millrace::designer {
namespace {

int ask(QWidget* parent, QMessageBox::Icon sign, const QString& text, QMessageBox::StandardButtons answers) {
  QMessageBox box(sign, "Millrace", text, answers, parent);
  box.setTextFormat(Qt::PlainText);
  return box.exec();
}

// Many a job is called job.yaml.
QString title_of(const JobFile& file) {
  const QFileInfo info(file.path());
  if (file.is_new()) return "Untitled";
  return info.fileName() == "job.yaml" ? info.dir().dirName() + "/job.yaml" : info.fileName();
}

// So that they lead to the same files as they did from that folder. Gives whether the job may have changed.
bool move_paths(Workspace& workspace, const std::filesystem::path& from) {
  const std::filesystem::path to = workspace.file().folder();
  return from != to && !workspace.document().flaw() &&
         workspace.document().edit("Move the paths",
                                   [&](const Outline& outline) { return with_paths_moved(outline, from, to); });
}

}  // namespace

Window::Window(const Installed& installed) : installed_(installed) {
  setWindowIcon(icon(icons::kMillrace, [] { return theme().accent; }));
  setAcceptDrops(true);
  tabs_->setDocumentMode(true);
  tabs_->setMovable(true);
  tabs_->tabBar()->setDrawBase(false);
  make_menus();
  stack_->addWidget(start_);
  stack_->addWidget(tabs_);
  setCentralWidget(stack_);
  connect(start_, &StartPage::chosen, this, &Window::open);
  connect(tabs_, &QTabWidget::currentChanged, this, &Window::show_state);
  resize(1366, 768);
  restoreGeometry(QSettings().value("geometry").toByteArray());
  show_state();
}

Window::~Window() {
  tabs_->disconnect(this);
  while (page() != nullptr) {
    page()->workspace().document().history().disconnect(this);
    delete page();
  }
}

JobPage* Window::add_page(const QString& path, std::string text) {
  auto* const job = new JobPage(installed_, path, std::move(text));
  Workspace& workspace = job->workspace();
  history_.addStack(&workspace.document().history());
  job->canvas()->addActions(canvas_actions_);
  connect(&workspace.document().history(), &QUndoStack::cleanChanged, this, &Window::show_state);
  connect(&workspace, &Workspace::outdated, this, &Window::show_contexts);
  connect(&workspace.run(), &Run::changed, this, &Window::show_state);
  connect(job->canvas(), &Canvas::job_dropped, this, &Window::open, Qt::QueuedConnection);
  const int tab = tabs_->addTab(job, {});
  QToolButton* const closer = button("Close", icons::kClose, [this, job] { close_page(*job); });
  closer->setFocusPolicy(Qt::NoFocus);
  closer->setFixedSize(18, 18);
  tabs_->tabBar()->setTabButton(tab, QTabBar::RightSide, closer);
  tabs_->setCurrentIndex(tab);
  show_state();
  job->setFocus();
  return job;
}

JobPage* Window::create() { return add_page({}, "nodes:\n"); }

JobPage* Window::open(const QString& path) {
  const QFileInfo file(path);
  if (file.suffix() == "item") {
    import(file);
    return nullptr;
  }
  if (file.isFile() && !node_that_reads(installed_.catalog, utf8(path)).is_nothing()) {
    JobPage* const job = create();
    job->canvas()->commands().add_reader_of(file.absoluteFilePath(), {});
    return job;
  }
  for (int tab = 0; tab < tabs_->count(); ++tab) {
    const JobFile& other = static_cast<JobPage*>(tabs_->widget(tab))->workspace().file();
    if (other.is_new() || QFileInfo(other.path()) != file) continue;
    tabs_->setCurrentIndex(tab);
    return page();
  }
  try {
    JobPage* const job = add_page(file.absoluteFilePath(), Yaml::read(utf8(path)));
    note_recent_job(file.absoluteFilePath());
    return job;
  } catch (const model::Mistake& mistake) {
    complain(qt(to_string(mistake.message())));
    return nullptr;
  }
}

void Window::recover() {
  for (const Recovered& work : find_recovered()) {
    const QFileInfo file(work.path);
    JobPage* job = file.isFile() ? open(work.path) : nullptr;
    if (job == nullptr) job = add_page(file.isDir() ? QString() : work.path, "nodes:\n");
    job->workspace().document().replace("Recover", work.text, Document::Origin::kOther);
    if (file.isDir()) move_paths(job->workspace(), utf8(work.path));
    if (!job->workspace().file().keep_copy()) continue;
    QFile::remove(work.copy);
    job->banner()->tell(
        "This is work that was not saved when the designer ended. Save it, or undo to see the file as it is.");
  }
}

void Window::finish_typing() {
  if (QWidget* const typing = QApplication::focusWidget()) {
    const QPointer<QWidget> again = typing;
    typing->clearFocus();
    if (again != nullptr && again->isVisible() && QApplication::focusWidget() == nullptr) again->setFocus();
  }
  QCoreApplication::sendPostedEvents(nullptr, QEvent::MetaCall);
}

bool Window::save(JobPage& job, bool asks_where) {
  JobFile& file = job.workspace().file();
  QString path = file.path();
  if (asks_where || file.is_new()) {
    QFileDialog dialog(this, "Save the job", path, "Jobs (*.yaml *.yml)");
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix("yaml");
    if (dialog.exec() == QDialog::Rejected) return false;
    path = dialog.selectedFiles()[0];
  }
  if (path == file.path() && file.is_conflicted() &&
      ask(this, QMessageBox::Warning, title_of(file) + " has been changed by something else. Replace those changes?",
          QMessageBox::Save | QMessageBox::Cancel) != QMessageBox::Save)
    return false;
  const std::filesystem::path before = file.folder();
  const bool was_new = file.is_new();
  try {
    file.save_as(path);
    // A new job's paths were chosen before it had a folder.
    if (was_new && move_paths(job.workspace(), before)) file.save_as(path);
  } catch (const model::Mistake& mistake) {
    complain(sentence(mistake.what()));
    return false;
  }
  job.banner()->hide();
  if (!was_new && file.folder() != before) {
    job.banner()->tell("Relative paths now start from the new folder. Those without variables can be led back.",
                       "Lead to the old files", [&job, before] { move_paths(job.workspace(), before); });
  }
  note_recent_job(path);
  show_state();
  return true;
}

bool Window::close_page(JobPage& job) {
  tabs_->setCurrentWidget(&job);
  finish_typing();
  Workspace& workspace = job.workspace();
  const QString title = title_of(workspace.file());
  if (workspace.run().is_running() && ask(this, QMessageBox::Question, title + " is running. Stop it?",
                                          QMessageBox::Yes | QMessageBox::Cancel) != QMessageBox::Yes)
    return false;
  if (!workspace.document().history().isClean()) {
    const int answer = ask(this, QMessageBox::Question, "Save the changes to " + title + '?',
                           QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel);
    if (answer == QMessageBox::Cancel || (answer == QMessageBox::Save && !save(job, false))) return false;
  }
  workspace.document().history().disconnect(this);
  delete &job;
  return true;
}

void Window::complain(const QString& text) { ask(this, QMessageBox::Warning, text, QMessageBox::Ok); }

void Window::closeEvent(QCloseEvent* event) {
  while (page() != nullptr) {
    if (!close_page(*page())) return event->ignore();
  }
  QSettings().setValue("geometry", saveGeometry());
}

void Window::dragEnterEvent(QDragEnterEvent* event) {
  event->setDropAction(Qt::CopyAction);
  event->setAccepted(event->mimeData()->hasUrls());
}

void Window::dropEvent(QDropEvent* event) {
  event->setDropAction(Qt::CopyAction);
  for (const QUrl& url : event->mimeData()->urls()) open(url.toLocalFile());
}

void Window::show_state() {
  for (int tab = 0; tab < tabs_->count(); ++tab) {
    Workspace& each = static_cast<JobPage*>(tabs_->widget(tab))->workspace();
    tabs_->setTabText(tab, plain_title(title_of(each.file())) + (each.document().history().isClean() ? "" : " •"));
    tabs_->setTabToolTip(tab, plain_tip(each.file().path()));
  }
  Workspace* const workspace = page() != nullptr ? &page()->workspace() : nullptr;
  stack_->setCurrentIndex(workspace != nullptr ? 1 : 0);
  history_.setActiveStack(workspace != nullptr ? &workspace->document().history() : nullptr);
  setWindowTitle(workspace != nullptr ? title_of(workspace->file()) + "[*] – Millrace" : "Millrace[*]");
  setWindowModified(!history_.isClean());
  for (QAction* action : job_actions_) action->setEnabled(workspace != nullptr);
  const bool is_running = workspace != nullptr && workspace->run().is_running();
  run_->setText(engine_arguments().isEmpty() ? "&Run" : "&Run on Spark");
  run_->setEnabled(workspace != nullptr && !is_running);
  stop_->setEnabled(is_running);
  progress_place_->setVisible(is_running);
  progress_->setValue(is_running ? qRound(100 * workspace->run().fraction()) : 0);
  yaml_->setChecked(workspace != nullptr && !page()->yaml()->isHidden());
  show_contexts();
}

void Window::show_contexts() {
  QStringList names = {"Default context"};
  for (const Yaml& named :
       page() != nullptr ? parts_of(at(page()->workspace().outline().root, "contexts")) : std::span<const Yaml>())
    names << qt(named.key);
  contexts_->setEnabled(names.size() > 1);
  if (contexts_->property("names") != names) {
    contexts_->setProperty("names", names);
    contexts_->clear();
    contexts_->addItems(names);
  }
  contexts_->setCurrentIndex(
      page() != nullptr ? std::max(static_cast<int>(names.indexOf(page()->workspace().context(), 1)), 0) : 0);
}

}  // namespace millrace::designer
