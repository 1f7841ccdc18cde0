#include "designer/panels/preview.hpp"

#include "designer/core/text.hpp"
#include "designer/edits/tables.hpp"
#include "designer/look/theme.hpp"
#include "designer/look/widgets.hpp"

namespace millrace::designer {
namespace {

constexpr int kMostRows = 1000;
constexpr int kMostCells = 100'000;
constexpr int kPauseMilliseconds = 120;

}  // namespace

Preview::Preview(Workspace& workspace)
    : workspace_(workspace),
      title_(heading({})),
      ports_(new QTabBar),
      status_(label({}, "muted")),
      offer_(button({}, {}, [this] { load(offered_); })),
      message_(label({}, "muted")),
      only_conflicts_(new QCheckBox("Only conflicts")),
      views_(new QSplitter),
      rows_(new RowsView),
      sources_(new SourcesView),
      histogram_(new HistogramView) {
  for (QWidget* view : std::initializer_list<QWidget*>{rows_, sources_, histogram_}) views_->addWidget(view);
  views_->setChildrenCollapsible(false);
  views_->setSizes({4000, 6000, 14000});
  only_conflicts_->setToolTip("Shows only the merged rows whose source rows disagree.");
  ports_->setDrawBase(false);
  ports_->setExpanding(false);
  ports_->setUsesScrollButtons(false);
  ports_->setAccessibleName("Port");
  title_->setMinimumHeight(fontMetrics().height() + 14);
  status_->setWordWrap(false);
  status_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
  status_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  offer_->setFont(font_of(1, true));
  message_->setAlignment(Qt::AlignCenter);
  message_->setMargin(12);
  QBoxLayout* const bar = row_of({title_, ports_, only_conflicts_, status_, offer_}, 0, 8);
  bar->setContentsMargins(10, 0, 8, 0);
  bar->setStretch(3, 1);
  QBoxLayout* const all = column_of({views_, message_});
  all->insertLayout(0, bar);
  all->setStretch(1, 1);
  all->setStretch(2, 1);
  setLayout(all);

  pause_.setSingleShot(true);
  pause_.callOnTimeout(this, [this] { load(Effort::kUnasked); });
  connect(ports_, &QTabBar::currentChanged, this, [this] { load(Effort::kUnasked); });
  connect(only_conflicts_, &QCheckBox::toggled, this, [this] { load(effort_); });
  connect(rows_->selectionModel(), &QItemSelectionModel::currentRowChanged, this, &Preview::show_sources);
  connect(&workspace, &Workspace::outdated, this, [this] {
    child_.reset();
    pause_.start(kPauseMilliseconds);
  });
  show_port({}, {});
}

void Preview::show_port(const std::string& node, const std::string& port) {
  node_ = node;
  title_->setText(qt(node));
  {
    const QSignalBlocker quiet(ports_);
    while (ports_->count() > 0) ports_->removeTab(0);
    const model::Descriptor* const type = workspace_.outline().type_of(node);
    for (const std::string& name : type != nullptr ? names_of(type->outputs) : Names()) {
      const int tab = ports_->addTab(qt(name));
      if (name == port) ports_->setCurrentIndex(tab);
    }
  }
  tell({});
  load(Effort::kUnasked);
}

void Preview::show_bad_rows(const std::string& node) {
  show_port(node, "reject");
  load(Effort::kAllInput);
}

void Preview::showEvent(QShowEvent* /*event*/) {
  if (is_stale_) load(Effort::kUnasked);
}

std::string Preview::costly_node() const {
  const model::Job& job = workspace_.outline().job;
  const std::vector<bool> needed = needed_for(job, {job.index.at(node_)});
  for (std::size_t i = 0; i < needed.size(); ++i) {
    const model::Node& node = job.nodes[i];
    // Of a node without outputs, only the input is shown.
    const bool runs = needed[i] && node.type != nullptr && (node.name != node_ || !node.type->outputs.empty());
    if (runs && node.type->reaches_outside) return node.name;
  }
  return {};
}

void Preview::load(Effort effort) {
  pause_.stop();
  child_.reset();
  offer_->hide();
  effort_ = effort;
  explanation_ = {};
  next_step_ = {};
  current_row_ = 0;
  is_stale_ = !isVisible();
  const model::Node* const node = workspace_.outline().node(node_);
  const std::string port = this->port();
  const bool is_explained =
      node != nullptr && node->type != nullptr && node->type->provenance_of(port) != nullptr && !node->links.empty();
  only_conflicts_->setVisible(is_explained);
  if (node == nullptr) return tell("Select a node or a link to see its rows.");
  if (ports_->count() == 0 && node->links.empty()) return tell("This node has no rows.");
  if (const std::string costly = effort == Effort::kUnasked ? costly_node() : ""; !costly.empty()) {
    tell(QString("These rows need %1, which reaches beyond this job, so they wait until you ask.").arg(qt(costly)));
    return make_offer("Preview now", Effort::kAsked);
  }
  if (is_stale_) return;
  if (effort == Effort::kAsked) workspace_.allow_connections();

  Yaml job = workspace_.outline().root;
  if (port == "reject") job = put(job, Path{"nodes", node_, "die_on_error"}, model::scalar("false"));
  const std::string outlet = outlet_name(node_, port);
  const Schema* const known = workspace_.columns_at(outlet);
  most_rows_ = std::clamp(kMostCells / static_cast<int>(known != nullptr ? known->size() + 1 : 1), 20, kMostRows);
  QStringList arguments = {"--rows", QString::number(most_rows_)};
  if (effort != Effort::kAllInput) arguments << "--sample";
  if (is_explained && only_conflicts_->isChecked()) arguments << "--conflicts";
  status_->setText("Reading…");
  set_look(status_, "muted");
  const auto call = [this, job, arguments = arguments << "--" << qt(outlet)](const QString& command) {
    child_ = workspace_.call(command, job, arguments,
                             [this](const QString& kind, const QJsonObject& event) { hear(kind, event); });
  };
  // The sources take longer, so where reading twice is cheap, the rows come first.
  const bool in_two_steps = is_explained && effort == Effort::kUnasked && !only_conflicts_->isChecked();
  if (in_two_steps) next_step_ = [call] { call("explain"); };
  call(is_explained && !in_two_steps ? "explain" : "preview");
}

void Preview::hear(const QString& kind, const QJsonObject& event) {
  if (kind == "columns") schema_ = columns_from(event);
  if (kind == "explanation") explanation_ = event;
  if (kind == "error") {
    const QString node = event["node"].toString();
    tell((node.isEmpty() ? "" : node + ": ") + event["message"].toString(), "error");
  }
  if (kind == "error" || kind == "end") child_.reset();
  if (kind == "end" && next_step_) std::exchange(next_step_, {})();
  if (kind != "rows") return;
  const QJsonArray rows = event["rows"].toArray();
  const bool sampled = event["sampled"].toBool();
  show_rows(rows);
  const QString count = qt(counted(static_cast<std::size_t>(rows.size()), "row"));
  status_->setText((rows.size() == most_rows_ ? "The first " : "") + count +
                   (sampled ? ", from only part of the input" : ""));
  set_look(status_, sampled ? "warning" : "muted");
  if (sampled) make_offer("Read it all", Effort::kAllInput);
}

std::string Preview::port() const {
  return ports_->count() > 0 ? utf8(ports_->tabText(ports_->currentIndex())) : "main";
}

void Preview::show_rows(const QJsonArray& rows) {
  const ColumnFinder columns(names_of(schema_));
  RowsView::Conflicts conflicts;
  const QJsonArray groups = explanation_.value("groups").toArray();
  for (int row = 0; row < groups.size(); ++row) {
    for (const QJsonArray picks = groups[row]["picks"].toArray(); const QJsonValue pick : picks) {
      if (pick["candidates"].toInteger() < 2) continue;
      if (const std::optional<std::size_t> column = columns.find(utf8(pick["column"].toString())))
        conflicts.emplace(row, *column);
    }
  }
  const int current = current_row_;
  rows_->show_rows(schema_, rows, std::move(conflicts));
  sources_->setVisible(!only_conflicts_->isHidden() && !rows.isEmpty());
  if (!sources_->isHidden()) rows_->setCurrentIndex(rows_->model()->index(current, 0));

  const model::Descriptor* const type = workspace_.outline().type_of(node_);
  const model::Port* const shown = type != nullptr ? find_named(type->outputs, port()) : nullptr;
  histogram_->hide();
  if (shown != nullptr && shown->histogram) show_histogram(*type, *shown->histogram, rows);
  message_->hide();
  views_->show();
}

void Preview::show_sources() {
  current_row_ = std::max(rows_->currentIndex().row(), 0);
  sources_->show_group(explanation_.value("source_columns").toVariant().toStringList(),
                       explanation_.value("groups")[rows_->currentIndex().row()].toObject());
}

void Preview::show_histogram(const model::Descriptor& type, const model::Histogram& histogram, const QJsonArray& rows) {
  const ColumnFinder columns(names_of(schema_));
  const std::optional<std::size_t> from = columns.find(histogram.from);
  const std::optional<std::size_t> count = columns.find(histogram.count);
  if (!from || !count) return;
  std::vector<HistogramView::Bar> bars;
  for (const QJsonValue row : rows)
    bars.emplace_back(row[static_cast<int>(*from)].toString().toDouble(),
                      row[static_cast<int>(*count)].toString().toLongLong());
  std::optional<HistogramView::Marker> marker;
  if (const Parameter* const parameter = find_named(type.parameters, histogram.marker)) {
    bool is_number = false;
    const double value =
        qt(workspace_.in_context(text_in(workspace_.outline().node(node_)->yaml, *parameter))).toDouble(&is_number);
    if (is_number) marker = {qt(parameter->title), value};
  }
  histogram_->show_bars(std::move(bars), marker);
  histogram_->show();
}

void Preview::tell(const QString& text, const char* look) {
  views_->hide();
  rows_->show_rows({}, {});
  status_->clear();
  message_->setText(text);
  message_->setFont(text.contains('^') ? code_font() : font_of(1));
  message_->setAlignment(text.contains('^') ? Qt::AlignLeft | Qt::AlignVCenter : Qt::AlignCenter);
  set_look(message_, look);
  message_->show();
}

void Preview::make_offer(const QString& title, Effort effort) {
  offered_ = effort;
  offer_->setText(title);
  offer_->show();
}

}  // namespace millrace::designer
