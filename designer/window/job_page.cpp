#include "designer/window/job_page.hpp"

#include "designer/core/text.hpp"

namespace millrace::designer {

JobPage::JobPage(const Installed& installed, const QString& path, std::string text)
    : workspace_(installed, path, std::move(text)),
      palette_(new Palette(installed.catalog)),
      canvas_(new Canvas(workspace_)),
      yaml_(new YamlView(workspace_.document())),
      preview_(new Preview(workspace_)) {
  arrange();
  Document& document = workspace_.document();
  connect(&document, &Document::refused, this, [this](const QString& reason) { banner_->tell(reason); });
  connect(&document, &Document::changed, this, &JobPage::show_flaw);
  connect(&workspace_.file(), &JobFile::conflicted, this, [this] {
    banner_->tell("The file has changed on disk, and you have changes of your own. Saving would replace it.", "Reload",
                  [this] { workspace_.file().reload(); });
  });
  connect(&workspace_, &Workspace::leading_to, this, qOverload<const std::string&, const Path&>(&JobPage::lead_to));
  connect(&workspace_, &Workspace::findings_changed, this, [this] {
    const std::size_t count = workspace_.problems().size();
    panels_->setTabText(kProblems, count == 0 ? "Problems" : QString("Problems (%1)").arg(count));
  });
  connect(&workspace_.run(), &Run::started, this, [this] {
    if (panels_->currentIndex() < kLog) panels_->setCurrentIndex(kLog);
  });
  connect(&workspace_.run(), &Run::changed, this, &JobPage::follow_run);
  connect(palette_, &Palette::chosen, canvas_, &Canvas::add_node);
  connect(canvas_, &Canvas::form_wanted, this, [this] { form_->lead_to({}); });
  connect(canvas_, &Canvas::problem_chosen, this, qOverload<const Problem&>(&JobPage::lead_to));
  connect(&canvas_->diagram(), &QGraphicsScene::selectionChanged, this, &JobPage::follow_selection);
  follow_selection();
  show_flaw();
  if (document.flaw()) yaml_->show();
}

// The widgets must go before the workspace that they show.
JobPage::~JobPage() {
  workspace_.document().blockSignals(true);
  canvas_->diagram().blockSignals(true);
  delete parts_;
}

void JobPage::arrange() {
  panels_->setDocumentMode(true);
  panels_->tabBar()->setDrawBase(false);
  panels_->addTab(preview_, "Preview");
  panels_->addTab(new ProblemList(workspace_, [this](const Problem& problem) { lead_to(problem); }), "Problems");
  panels_->addTab(new Log(workspace_.run()), "Log");
  panels_->addTab(new VariableList(workspace_.run()), "Variables");
  panels_->addTab(new Statistics(workspace_), "Statistics");
  side_->setLayout(column_of({}));
  side_->setMinimumWidth(320);

  const auto split = [](QSplitter* splitter, Qt::Orientation way, const QList<QWidget*>& parts,
                        const QList<int>& sizes) {
    splitter->setOrientation(way);
    splitter->setHandleWidth(1);
    splitter->setChildrenCollapsible(false);
    for (QWidget* part : parts) splitter->addWidget(part);
    splitter->setSizes(sizes);
    return splitter;
  };
  QSplitter* const drawing = split(new QSplitter, Qt::Horizontal, {palette_, canvas_, yaml_}, {170, 760, 560});
  drawing->setStretchFactor(1, 1);
  drawing->setStretchFactor(2, 1);
  yaml_->hide();
  QSplitter* const left = split(new QSplitter, Qt::Vertical, {drawing, panels_}, {370, 280});
  split(parts_, Qt::Horizontal, {left, side_}, {926, 440})->setStretchFactor(0, 1);
  auto* const rule = new QFrame;
  rule->setObjectName("rule");
  rule->setFixedHeight(1);
  setLayout(column_of({rule, banner_, flaw_, parts_}));
  setFocusProxy(canvas_);
}

bool JobPage::is_idle() { return workspace_.is_checked() && !preview_->is_loading() && !workspace_.run().is_running(); }

void JobPage::follow_selection() {
  const Link subject = canvas_->diagram().subject().value_or(Link{});
  const std::string node = subject.target.empty() ? subject.source : subject.target;
  // What is being typed is committed as the old form loses the focus.
  if (Form* const old = std::exchange(form_, new Form(workspace_, node))) {
    if (old->isAncestorOf(focusWidget()) && old->isActiveWindow()) canvas_->setFocus();
    old->hide();
    old->deleteLater();
  }
  side_->layout()->addWidget(form_);
  form_->setEnabled(!workspace_.document().flaw());
  form_->show();
  preview_->show_port(subject.source, subject.port);
  const model::Node* const chosen = workspace_.outline().node(node);
  if (chosen != nullptr && !yaml_->hasFocus()) yaml_->go_to_line(chosen->yaml.key_position.line);
}

void JobPage::show_flaw() {
  const std::optional<model::Message>& flaw = workspace_.document().flaw();
  canvas_->setEnabled(!flaw);
  form_->setEnabled(!flaw);
  if (!flaw) return flaw_->hide();
  const Problem problem = Problem::in_text(qt(flaw->place), qt(flaw->text));
  flaw_->tell(QString("Line %1: %2. The canvas waits for that.").arg(problem.line).arg(problem.text), "Show it",
              [this, problem] { lead_to(problem); });
}

void JobPage::follow_run() {
  const Run& run = workspace_.run();
  const auto error = std::ranges::find_if(run.problems(), &Problem::is_error);
  if (!run.is_running() && error != run.problems().end() && panels_->currentIndex() == kLog)
    panels_->setCurrentIndex(kProblems);
}

void JobPage::lead_to(const std::string& node, const Path& path) {
  canvas_->diagram().select({node});
  canvas_->reveal_selection();
  if (!path.empty()) form_->lead_to(path);
}

void JobPage::lead_to(const Problem& problem) {
  const model::Descriptor* const type = workspace_.outline().type_of(problem.node);
  const bool has_field =
      type != nullptr || (problem.node.empty() && !problem.path.empty() && problem.path[0] == "context");
  if (!workspace_.document().flaw()) lead_to(problem.node, has_field ? problem.path : Path());
  if (!has_field && problem.line > 0) {
    yaml_->show();
    yaml_->go_to_line(problem.line);
    yaml_->setFocus();
  }
  if (type != nullptr && problem.from_run && find_named(type->outputs, "reject") != nullptr) {
    panels_->setCurrentIndex(kPreview);
    preview_->show_bad_rows(problem.node);
  }
}

}  // namespace millrace::designer
