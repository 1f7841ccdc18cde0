#include "designer/forms/form.hpp"

#include <QApplication>

#include "designer/core/text.hpp"
#include "designer/edits/graph.hpp"
#include "designer/look/icons.hpp"
#include "designer/look/theme.hpp"
#include "designer/look/widgets.hpp"

namespace millrace::designer {
namespace {

constexpr int kMargin = 12;

QString escaped(const std::string& text) { return qt(text).trimmed().toHtmlEscaped(); }

QString manual_of(const model::Descriptor& type) {
  QString html = "<p>" + escaped(type.help) + "</p>";
  const auto section = [&](const char* title, const auto& items) {
    if (!items.empty()) html += QString("<h4>%1</h4>").arg(title);
    for (const auto& item : items)
      html += "<p style='margin:3px 0'><b>" + escaped(item.name) + "</b>&ensp;" + escaped(item.help) + "</p>";
  };
  section("Inputs", type.inputs);
  section("Outputs", type.outputs);
  section("Settings", type.parameters);
  section("Variables", type.variables);
  return type.example.empty()
             ? html
             : html + "<h4>Example</h4><pre style='white-space:pre-wrap'>" + escaped(type.example) + "</pre>";
}

Parameter flag(const std::string& name, const std::string& title, const char* usual, const std::string& help) {
  Parameter parameter = parameter_for(name, Kind::kFlag, title, help);
  parameter.default_value = model::scalar(usual);
  return parameter;
}

void show_complaints(QLabel* complaint, const Problems& problems) {
  QStringList lines;
  for (const Problem& problem : problems)
    lines << (problem.elsewhere.isEmpty() ? sentence(problem.text) : problem.full_text());
  complaint->setText(lines.join('\n'));
  // The mark under the place in an expression needs letters of one width.
  complaint->setFont(complaint->text().contains("^") ? code_font() : font_of(0.95));
  set_look(complaint, std::ranges::any_of(problems, &Problem::is_error) ? "error" : "warning");
  complaint->setVisible(!lines.isEmpty());
}

}  // namespace

Form::Form(Workspace& workspace, std::string node)
    : workspace_(workspace),
      node_(std::move(node)),
      type_(workspace.outline().type_of(node_)),
      parameters_(std::make_shared<Parameters>(
          type_ != nullptr ? with_function_parameters(type_->parameters, workspace.installed().catalog)
                           : Parameters())),
      pages_(new QTabBar),
      scroller_(new QScrollArea),
      grid_(new QGridLayout),
      complaint_(label({}, "error")),
      found_(label({}, "muted")),
      manual_(label({})),
      hint_(label({}, "muted")) {
  auto* const body = new QWidget;
  QBoxLayout* const column = column_of({complaint_, found_, manual_}, kMargin, 8);
  grid_->setColumnStretch(1, 1);
  grid_->setHorizontalSpacing(10);
  grid_->setVerticalSpacing(5);
  column->addLayout(grid_);
  column->addStretch(1);
  body->setLayout(column);
  scroller_->setWidget(body);
  scroller_->setWidgetResizable(true);
  scroller_->setFrameShape(QFrame::NoFrame);
  scroller_->setFocusPolicy(Qt::NoFocus);
  scroller_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  hint_->setContentsMargins(kMargin, 6, kMargin, 6);
  hint_->setFont(font_of(0.95));
  for (const char* title : {"Basic", "Advanced", "Help"}) pages_->addTab(title);
  pages_->setExpanding(false);
  pages_->setVisible(type_ != nullptr);
  setLayout(column_of({make_head(), pages_, scroller_, hint_}));

  if (node_.empty()) add_job_entries();
  if (type_ != nullptr) add_basic_entries();
  connect(pages_, &QTabBar::currentChanged, this, &Form::refresh);
  connect(&workspace.document(), &Document::changed, this, &Form::refresh);
  connect(&workspace, &Workspace::findings_changed, this, &Form::refresh);
  connect(qApp, &QApplication::focusChanged, this, [this](QWidget* /*old*/, QWidget* now) { show_help_for(now); });
  refresh();
  show_help_for(nullptr);
}

QWidget* Form::make_head() {
  auto* const head = new QWidget;
  if (node_.empty()) {
    head->setLayout(row_of({heading("Job", 1.15)}, kMargin));
    return head;
  }
  name_ = new LineEditor([] { return Suggestions(); });
  name_->setAccessibleName("Name");
  name_->setFont(font_of(1.1, true));
  name_->setText(qt(node_));
  connect(name_, &LineEditor::committed, this, &Form::rename);
  QLabel* const title = label(qt(type_ != nullptr ? type_->title : ""), "muted");
  title->setWordWrap(false);
  if (type_ != nullptr) name_->addAction(icon_of(*type_), QLineEdit::LeadingPosition);
  head->setLayout(row_of({name_, title}, 0, 10));
  head->layout()->setContentsMargins(kMargin, 8, kMargin, 2);
  return head;
}

void Form::add_job_entries() {
  add(make_text_control(slot_for(parameter_for("name", Kind::kText, "Name", "For logs. Unless given, the file's."))),
      kBasic);
  add(make_area_control(slot_for(parameter_for("description", Kind::kText, "Description", "What the job is for."))),
      kBasic);
  add(make_context_control(slot_for(parameter_for(
          "context", Kind::kTable, "Context",
          "Values that any field can read as ${context.NAME}. A named context, such as prod, overrides some."))),
      kBasic);
}

void Form::add_basic_entries() {
  for (const model::Port& port : shown_inputs(*type_)) {
    add_link(Link::Kind::kData, port,
             port.name == "main" ? "Input" : utf8(sentence(qt(port.name)).replace('_', ' ')) + " input", kBasic);
  }
  for (const Parameter& parameter : *parameters_) {
    if (!parameter.advanced) add(make_control(slot_for(parameter)), kBasic);
  }
}

void Form::add_other_pages() {
  if (type_ == nullptr || !manual_->text().isEmpty()) return;
  manual_->setTextFormat(Qt::RichText);
  manual_->setText(manual_of(*type_));
  for (const Parameter& parameter : *parameters_) {
    if (parameter.advanced) add(make_control(slot_for(parameter)), kAdvanced);
  }
  add(make_control(slot_for(flag("die_on_error", "Die on error", "true",
                                 "A bad row fails the job. Otherwise it leaves by reject, and the rest go on."))),
      kAdvanced);
  add(make_control(slot_for(flag("statistics", "Statistics", "false", "Gives the stat catcher rows about this node."))),
      kAdvanced);
  add(make_control(slot_for(flag("finally", "Finally", "false", "The subjob runs last, after success or failure."))),
      kAdvanced);
  add_link(Link::Kind::kAfter, {"main", "The subjob runs when those of these nodes have succeeded.", true, true},
           "Run after", kAdvanced);
  add_link(Link::Kind::kAfterError, {"main", "The subjob runs when that of one of these has failed.", true, true},
           "Run after an error of", kAdvanced);
  add_link(Link::Kind::kForEach, {"main", "The subjob runs once for each row there."}, "Run for each row of",
           kAdvanced);
  add(make_control(
          slot_for(parameter_for("run_if", Kind::kExpression, "Run if", "The subjob runs only if this is true."))),
      kAdvanced);
  add(make_area_control(slot_for(parameter_for("description", Kind::kText, "Description", "What this node is for."))),
      kAdvanced);
  add(make_area_control(
          slot_for(parameter_for("todo", Kind::kText, "To do", "The job does not run until this is cleared."))),
      kAdvanced);
}

void Form::add_link(Link::Kind kind, const model::Port& port, const std::string& title, Page page) {
  const std::string key(kLinkKeys.at(static_cast<std::size_t>(kind)));
  add(make_link_control(slot_for(parameter_for(key, Kind::kText, title, port.help)), kind, port), page);
}

void Form::add(Control* control, Page page) {
  const Parameter& parameter = control->slot().parameter;
  const Entry entry{control, page, control->is_wide() ? heading(qt(parameter.title)) : label(qt(parameter.title)),
                    label({})};
  entry.title->setWordWrap(false);
  entry.title->setToolTip(plain_tip(qt(parameter.help)));
  entry.title->setContentsMargins(0, control->is_wide() ? 5 : 0, 0, 0);
  entry.title->setMinimumHeight(fontMetrics().height() + 9);
  const int row = grid_->rowCount();
  if (control->is_wide()) {
    grid_->addWidget(entry.title, row, 0, 1, 2);
    grid_->addWidget(control, row + 1, 0, 1, 2);
  } else {
    grid_->addWidget(entry.title, row, 0, Qt::AlignTop);
    grid_->addWidget(control, row, 1);
  }
  grid_->addWidget(entry.complaint, grid_->rowCount(), 0, 1, 2);
  entries_.push_back(entry);
}

Control* Form::control(const std::string& key) const {
  const auto found =
      std::ranges::find(entries_, key, [](const Entry& entry) { return entry.control->slot().parameter.name; });
  return found != entries_.end() ? found->control : nullptr;
}

Path Form::within(const Path& path) const {
  if (node_.empty()) return path;
  return path.size() > 2 && path[0] == "nodes" ? Path(path.begin() + 2, path.end()) : Path();
}

void Form::lead_to(const Path& path) {
  const Path own = within(path);
  if (!own.empty()) add_other_pages();
  refresh();
  Control* const wanted = own.empty() ? nullptr : control(own[0]);
  auto entry = std::ranges::find(entries_, wanted, &Entry::control);
  if (entry == entries_.end()) {
    entry = std::ranges::find_if(entries_, [&](const Entry& each) {
      const Slot& slot = each.control->slot();
      return each.page == kBasic && (slot.parameter.name != "input" || slot.value().is_nothing());
    });
  }
  if (entry == entries_.end()) return start_renaming();
  pages_->setCurrentIndex(entry->page);
  entry->control->lead_to(wanted != nullptr ? Path(own.begin() + 1, own.end()) : Path());
  scroller_->ensureWidgetVisible(entry->control);
}

void Form::start_renaming() {
  if (name_ == nullptr) return;
  name_->setFocus();
  name_->selectAll();
}

void Form::refresh() {
  // A form that is out of date is about to be replaced.
  if (workspace_.outline().type_of(node_) != type_) return;
  if (pages_->currentIndex() != kBasic) add_other_pages();
  manual_->setVisible(pages_->currentIndex() == kHelp);
  for (const Entry& entry : entries_) {
    const Slot& slot = entry.control->slot();
    const bool shown = entry.page == pages_->currentIndex() && applies(slot.parameter, *parameters_, slot.owner());
    if (shown) entry.control->refresh();
    entry.title->setVisible(shown);
    entry.control->setVisible(shown);
  }
  show_problems();
}

void Form::show_problems() {
  std::map<const Control*, Problems> problems;
  for (const Problem& problem : workspace_.problems()) {
    const Path own = within(problem.path);
    const Control* const wrong = own.empty() ? nullptr : control(own[0]);
    if (problem.node == node_) problems[wrong != nullptr && !wrong->isHidden() ? wrong : nullptr].push_back(problem);
  }
  show_complaints(complaint_, problems[nullptr]);
  const QStringList notes = workspace_.columns_at(node_) != nullptr ? workspace_.notes_on(node_) : QStringList();
  found_->setText(sentence(notes.join("; ")) + '.');
  found_->setVisible(!notes.isEmpty());
  for (const Entry& entry : entries_) {
    std::vector<Path> paths;
    for (const Problem& problem : problems[entry.control]) {
      const Path own = within(problem.path);
      paths.emplace_back(own.begin() + 1, own.end());
    }
    entry.control->mark(paths);
    show_complaints(entry.complaint, problems[entry.control]);
  }
}

void Form::show_help_for(const QWidget* focused) {
  std::string help = type_ != nullptr ? type_->help : node_.empty() ? "Select a node to see its settings." : "";
  for (const Entry& entry : entries_) {
    if (focused != nullptr && entry.control->isAncestorOf(focused)) help = entry.control->slot().parameter.help;
  }
  hint_->setText(qt(help).simplified());
}

void Form::rename() {
  const std::string name = utf8(name_->text().trimmed());
  const bool renamed = name != node_ && workspace_.outline().node(node_) != nullptr &&
                       workspace_.document().edit("Rename " + qt(node_), [&](const Outline& outline) {
                         return with_node_renamed(outline, node_, name);
                       });
  if (!renamed) return name_->setText(qt(node_));
  Q_EMIT workspace_.leading_to(name, {});
}

}  // namespace millrace::designer
