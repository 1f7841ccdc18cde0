// The window's menus, tool bar and shortcuts.
#include <QApplication>
#include <QFileDialog>
#include <QMenuBar>
#include <QSettings>
#include <QToolBar>

#include "designer/core/text.hpp"
#include "designer/look/icons.hpp"
#include "designer/look/theme.hpp"
#include "designer/window/run_settings.hpp"
#include "designer/window/window.hpp"

namespace millrace::designer {
namespace {

QList<QKeySequence> standard(QKeySequence::StandardKey key) { return QKeySequence::keyBindings(key); }

void describe(QAction* action, const QList<QKeySequence>& keys, std::string_view icon_path) {
  action->setShortcuts(keys);
  if (!icon_path.empty()) action->setIcon(icon(icon_path));
  if (!keys.isEmpty()) action->setToolTip(action->iconText() + " (" + keys[0].toString(QKeySequence::NativeText) + ')');
}

// From the palette to the canvas, the YAML, the form and the panels.
void focus_next_part(JobPage& job) {
  const QList<QWidget*> parts = {job.node_types(), job.canvas(), job.yaml(), job.form(), job.panels()};
  qsizetype next =
      std::ranges::find_if(parts, [](const QWidget* part) { return part->isAncestorOf(QApplication::focusWidget()); }) -
      parts.begin();
  do {
    next = (next + 1) % parts.size();
  } while (!parts[next]->isVisible());
  if (parts[next] == job.form()) return job.form()->lead_to({});
  (parts[next] == job.node_types() ? job.node_types()->search() : parts[next])->setFocus();
}

}  // namespace

QAction* Window::add_action(QMenu* menu, const QString& title, const QList<QKeySequence>& keys,
                            std::string_view icon_path, const std::function<void(JobPage&)>& action) {
  QAction* const added = menu->addAction(title, this, [this, action] {
    finish_typing();
    action(*page());
  });
  describe(added, keys, icon_path);
  job_actions_ << added;
  return added;
}

QAction* Window::add_canvas_action(QMenu* menu, const QString& title, const QList<QKeySequence>& keys,
                                   std::string_view icon_path, const std::function<void(Canvas&)>& action) {
  QAction* const added = add_action(menu, title, keys, icon_path, [action](JobPage& job) { action(*job.canvas()); });
  added->setShortcutContext(Qt::WidgetShortcut);
  canvas_actions_ << added;
  return added;
}

void Window::make_menus() {
  QToolBar* const tools = addToolBar("Tools");
  tools->setMovable(false);
  tools->setIconSize({18, 18});
  tools->toggleViewAction()->setVisible(false);
  make_file_menu(tools);
  tools->addSeparator();
  make_edit_menu(tools);
  tools->addSeparator();
  make_job_menu(tools);
  auto* const space = new QWidget;
  space->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
  tools->addWidget(space);
  make_view_menu(tools);
  for (QAction* action : {run_, yaml_})
    static_cast<QToolButton*>(tools->widgetForAction(action))->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
}

void Window::make_file_menu(QToolBar* tools) {
  QMenu* const menu = menuBar()->addMenu("&File");
  QAction* const fresh = menu->addAction("&New job", this, &Window::create);
  describe(fresh, standard(QKeySequence::New), icons::kNew);
  QAction* const choose = menu->addAction("&Open…", this, [this] {
    const QString folder = QFileInfo(recent_jobs().value(0)).path();
    for (const QString& path :
         QFileDialog::getOpenFileNames(this, "Open", folder, "Jobs (*.yaml *.yml *.item);;All files (*)"))
      open(path);
  });
  describe(choose, standard(QKeySequence::Open), icons::kOpen);
  QAction* const first = menu->addAction("Mer&ge a file…", this, [this] {
    const QString path = QFileDialog::getOpenFileName(this, "Merge the rows of a file");
    if (!path.isEmpty()) merge(path);
  });
  describe(first, {Qt::CTRL | Qt::Key_M}, icons::kMillrace);
  start_ = new StartPage({first, fresh, choose});

  QMenu* const recent = menu->addMenu("Open &recent");
  connect(recent, &QMenu::aboutToShow, this, [this, recent] {
    recent->clear();
    for (const QString& path : recent_jobs()) recent->addAction(plain_title(path), this, [this, path] { open(path); });
  });
  QMenu* const samples = menu->addMenu("Open a sa&mple");
  for (int row = 0; row < start_->samples()->count(); ++row) {
    QListWidgetItem* const sample = start_->samples()->item(row);
    samples->addAction(plain_title(sample->text()), this,
                       [this, sample] { Q_EMIT start_->samples()->itemActivated(sample); });
  }
  menu->addSeparator();
  tools->addActions({fresh, choose,
                     add_action(menu, "&Save", standard(QKeySequence::Save), icons::kSave,
                                [this](JobPage& job) { save(job, false); })});
  add_action(menu, "Save &as…", {Qt::CTRL | Qt::SHIFT | Qt::Key_S}, {}, [this](JobPage& job) { save(job, true); });
  add_action(menu, "&Close", {Qt::CTRL | Qt::Key_W}, {}, [this](JobPage& job) { close_page(job); });
  menu->addSeparator();
  menu->addAction("&Quit", Qt::CTRL | Qt::Key_Q, this, &QWidget::close);
}

void Window::make_edit_menu(QToolBar* tools) {
  QMenu* const menu = menuBar()->addMenu("&Edit");
  QAction* const undo = history_.createUndoAction(this);
  QAction* const redo = history_.createRedoAction(this);
  describe(undo, standard(QKeySequence::Undo), icons::kUndo);
  describe(redo, {Qt::CTRL | Qt::SHIFT | Qt::Key_Z, Qt::CTRL | Qt::Key_Y}, icons::kRedo);
  menu->addActions({undo, redo});
  tools->addActions({undo, redo});
  menu->addSeparator();
  add_canvas_action(menu, "Add a &node…", {Qt::Key_Insert}, icons::kAdd,
                    [](Canvas& canvas) { canvas.offer_nodes({}); });
  add_canvas_action(menu, "Add a n&ote", {Qt::CTRL | Qt::SHIFT | Qt::Key_N}, icons::kNote, &Canvas::add_note);
  add_canvas_action(menu, "Cu&t", standard(QKeySequence::Cut), {}, [](Canvas& canvas) {
    canvas.commands().copy();
    canvas.commands().remove_selected();
  });
  add_canvas_action(menu, "&Copy", standard(QKeySequence::Copy), {}, [](Canvas& canvas) { canvas.commands().copy(); });
  add_canvas_action(menu, "&Paste", standard(QKeySequence::Paste), {}, &Canvas::paste);
  add_canvas_action(menu, "D&uplicate", {Qt::CTRL | Qt::Key_D}, {}, [](Canvas& canvas) {
    canvas.commands().duplicate();
    canvas.reveal_selection();
  });
  add_canvas_action(menu, "&Delete", {Qt::Key_Delete, Qt::Key_Backspace}, {},
                    [](Canvas& canvas) { canvas.commands().remove_selected(); });
  add_canvas_action(menu, "Re&name", {Qt::Key_F2}, {},
                    [this](Canvas& /*canvas*/) { page()->form()->start_renaming(); });
  add_canvas_action(menu, "Select &all", standard(QKeySequence::SelectAll), {}, [](Canvas& canvas) {
    std::set<std::string> names;
    for (const auto& [name, node] : canvas.diagram().nodes()) names.insert(name);
    canvas.diagram().select(names);
  });
}

void Window::make_job_menu(QToolBar* tools) {
  QMenu* const menu = menuBar()->addMenu("&Job");
  run_ = add_action(menu, "&Run", {Qt::Key_F5, Qt::CTRL | Qt::Key_R}, {},
                    [](JobPage& job) { job.workspace().start_run(engine_arguments()); });
  run_->setIcon(icon(icons::kRun, [] { return theme().success; }));
  stop_ = add_action(menu, "&Stop", {Qt::SHIFT | Qt::Key_F5}, {}, [](JobPage& job) { job.workspace().run().stop(); });
  stop_->setIcon(icon(icons::kStop, [] { return theme().error; }));
  menu->addAction("Run se&ttings…", this, [this] {
    QDialog* const dialog = make_run_settings(this);
    connect(dialog, &QDialog::accepted, this, &Window::show_state);
    dialog->open();
  });
  add_action(menu, "Edit the &context", {Qt::CTRL | Qt::Key_J}, {}, [](JobPage& job) { job.lead_to("", {"context"}); });
  add_action(menu, "Go to the first &problem", {Qt::Key_F8}, {}, [](JobPage& job) {
    if (const Problems problems = job.workspace().problems(); !problems.empty()) job.lead_to(problems[0]);
  });
  tools->addActions({run_, stop_});

  contexts_->setAccessibleName("Context");
  contexts_->setToolTip("The context for checks, previews and runs. Ctrl+J edits them.");
  contexts_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  connect(contexts_, &QComboBox::activated, this,
          [this](int index) { page()->workspace().choose_context(index > 0 ? contexts_->itemText(index) : ""); });
  tools->addWidget(contexts_);
  progress_->setTextVisible(false);
  progress_->setFixedSize(160, 6);
  auto* const holder = new QWidget;
  holder->setLayout(row_of({progress_}, 8));
  progress_place_ = tools->addWidget(holder);
}

void Window::make_view_menu(QToolBar* tools) {
  constexpr double kZoomStep = 1.25;
  QMenu* const menu = menuBar()->addMenu("&View");
  add_action(menu, "Zoom &in", {Qt::CTRL | Qt::Key_Plus, Qt::CTRL | Qt::Key_Equal}, {},
             [](JobPage& job) { job.canvas()->zoom(kZoomStep); });
  add_action(menu, "Zoom &out", {Qt::CTRL | Qt::Key_Minus}, {},
             [](JobPage& job) { job.canvas()->zoom(1 / kZoomStep); });
  const auto fit = [](JobPage& job) {
    job.canvas()->zoom(1);
    job.canvas()->fit();
  };
  tools->addAction(add_action(menu, "&Fit the job", {Qt::CTRL | Qt::Key_0}, icons::kFit, fit));
  tools->addAction(add_action(menu, "&Tidy up", {Qt::CTRL | Qt::Key_L}, icons::kTidy, [fit](JobPage& job) {
    job.canvas()->commands().tidy();
    fit(job);
  }));
  yaml_ = add_action(menu, "&YAML", {Qt::CTRL | Qt::Key_E}, icons::kYaml, [this](JobPage& job) {
    job.yaml()->setVisible(job.yaml()->isHidden());
    (job.yaml()->isHidden() ? static_cast<QWidget*>(job.canvas()) : job.yaml())->setFocus();
    show_state();
  });
  yaml_->setCheckable(true);
  tools->addAction(yaml_);
  menu->addSeparator();
  add_action(menu, "&Search the nodes", standard(QKeySequence::Find), {},
             [](JobPage& job) { job.node_types()->search()->setFocus(); });
  add_action(menu, "&Next part of the window", {Qt::Key_F6}, {}, focus_next_part);
  int number = 0;
  for (const char* panel : {"Preview", "Problems", "Log", "Variables", "Statistics"}) {
    add_action(menu, panel, {Qt::CTRL | static_cast<Qt::Key>(Qt::Key_1 + number)}, {}, [number](JobPage& job) {
      job.panels()->setCurrentIndex(number);
      job.panels()->currentWidget()->setFocus();
    });
    ++number;
  }
  menu->addSeparator();
  QAction* const dark = menu->addAction("&Dark theme", this, [](bool chosen) {
    QSettings().setValue("dark", chosen);
    use_theme(chosen);
  });
  dark->setCheckable(true);
  dark->setChecked(theme().dark);
}

}  // namespace millrace::designer
