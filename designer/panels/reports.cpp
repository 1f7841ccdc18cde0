#include "designer/panels/reports.hpp"

#include <QDateTime>
#include <QScrollBar>

#include "designer/core/text.hpp"
#include "designer/look/icons.hpp"
#include "designer/look/theme.hpp"
#include "designer/panels/time_chart.hpp"

namespace millrace::designer {
namespace {

QString moment(double seconds) {
  return QDateTime::fromMSecsSinceEpoch(qRound64(1000 * seconds)).toString("HH:mm:ss.zzz");
}

QString milliseconds(const QJsonObject& end) { return grouped(qRound64(1000 * end["seconds"].toDouble())); }

// Calls `show` when a run starts, and then only when more of it has ended.
void on_endings(Run& run, QObject* panel, const std::function<void()>& show) {
  QObject::connect(&run, &Run::changed, panel, [&run, show, shown = std::pair(std::size_t{0}, false)]() mutable {
    const std::pair now(run.ended().size(), run.is_running());
    if (std::exchange(shown, now) != now) QTimer::singleShot(0, &run, show);
  });
}

}  // namespace

ProblemList::ProblemList(Workspace& workspace, const std::function<void(const Problem&)>& chosen)
    : TextTable({"Node", "Problem"}, "No problems.") {
  connect(&workspace, &Workspace::findings_changed, this, [this, &workspace] {
    problems_ = workspace.problems();
    std::vector<QStringList> rows;
    for (const Problem& problem : problems_) rows.push_back({qt(problem.node), problem.full_text()});
    set_rows(rows);
    for (int row = 0; row < rowCount(); ++row)
      item(row, 0)->setIcon(icon_of(problems_[static_cast<std::size_t>(row)].severity));
    resizeColumnToContents(0);
  });
  const auto choose = [this, chosen](const QModelIndex& cell) {
    chosen(Problem(problems_[static_cast<std::size_t>(cell.row())]));
  };
  connect(this, &QTableView::clicked, this, choose);
  connect(this, &QTableView::activated, this, choose);
}

Log::Log(Run& run) {
  constexpr int kMostLines = 10'000;
  constexpr qsizetype kMostAtOnce = 20'000;
  setReadOnly(true);
  setFrameShape(NoFrame);
  setFont(code_font());
  setMaximumBlockCount(kMostLines);
  setPlaceholderText("Run the job (F5) to see what it says.");
  connect(&run, &Run::started, this, &QPlainTextEdit::clear);
  connect(&run, &Run::printed, this, [this](const QString& text, model::Severity severity) {
    QTextCharFormat format;
    // These stay as they are written, so they suit both themes.
    if (severity != model::Severity::kNote)
      format.setForeground(QColor(severity == model::Severity::kError ? 0xE5534B : 0xCC7A1F));
    QTextCursor cursor(document());
    cursor.movePosition(QTextCursor::End);
    // A job may write all its rows to stdout.
    cursor.insertText(text.size() > kMostAtOnce ? "…\n" + text.right(kMostAtOnce).section('\n', 1) : text, format);
    verticalScrollBar()->setValue(verticalScrollBar()->maximum());
  });
}

VariableList::VariableList(Run& run)
    : TextTable({"Node", "NB_LINE", "NB_LINE_REJECT", "Its own", "ERROR_MESSAGE"},
                "Run the job (F5) to see each node's variables.") {
  on_endings(run, this, [this, &run] {
    std::vector<QStringList> rows;
    bool any_own = false;
    for (const std::string& name : run.ended()) {
      QJsonObject variables = run.node(name)->end["variables"].toObject();
      const QString message = variables.take("ERROR_MESSAGE").toString();
      QStringList& row = rows.emplace_back(
          QStringList{qt(name), variables.take("NB_LINE").toString(), variables.take("NB_LINE_REJECT").toString()});
      QStringList own;
      for (const QString& key : variables.keys()) own << key + " = " + variables[key].toString();
      any_own |= !own.isEmpty();
      row << own.join(", ") << message;
    }
    set_rows(rows);
    setColumnHidden(3, !any_own);
  });
  setColumnHidden(3, true);
  set_rows({});
}

Statistics::Statistics(Workspace& workspace)
    : table_(new TextTable(
          {"moment", "origin", "message_type", "message", "duration", "rows_in", "rows_out", "rows_rejected"},
          "Run the job (F5). A node is listed here if Statistics is set among its advanced settings.")) {
  auto* const chart = new TimeChart;
  setLayout(row_of({table_, chart}, 0, 0));
  table_->set_rows({});
  on_endings(workspace.run(), this, [this, chart, &workspace] {
    show_run(workspace);
    chart->show_run(workspace.run());
  });
}

void Statistics::show_run(Workspace& workspace) {
  const Run& run = workspace.run();
  std::multimap<double, QStringList> rows;
  if (!run.ended().empty()) rows.insert({0, {moment(run.began()), "", "begin"}});
  for (const std::string& name : run.ended()) {
    const NodeRun& node = *run.node(name);
    const QJsonObject& end = node.end;
    if (!end["statistics"].toBool()) continue;
    const double time = end["time"].toDouble();
    rows.insert({node.began, {moment(node.began), qt(name), "begin"}});
    rows.insert({time,
                 {moment(time), qt(name), "end", end["status"].toString(), milliseconds(end),
                  grouped(end["rows_in"].toInteger()), grouped(end["variables"]["NB_LINE"].toString().toLongLong()),
                  grouped(end["rows_rejected"].toInteger())}});
  }
  if (const QJsonObject& end = run.end(); !rows.empty() && end.contains("time"))
    rows.insert({HUGE_VAL, {moment(end["time"].toDouble()), "", "end", end["status"].toString(), milliseconds(end)}});
  std::vector<QStringList> in_order;
  in_order.reserve(rows.size());
  for (const auto& [time, row] : rows) in_order.push_back(row);
  table_->set_rows(in_order);
}

}  // namespace millrace::designer
