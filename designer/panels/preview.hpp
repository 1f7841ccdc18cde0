// The first rows at a port, beside their source rows or their histogram. Nothing is written or committed for them.
#pragma once

#include <QCheckBox>
#include <QLabel>
#include <QSplitter>
#include <QTabBar>
#include <QToolButton>

#include "designer/core/workspace.hpp"
#include "designer/panels/histogram_view.hpp"
#include "designer/panels/rows_view.hpp"
#include "designer/panels/sources_view.hpp"

namespace millrace::designer {

class Preview : public QWidget {
 public:
  explicit Preview(Workspace& workspace);

  // With an empty node, of nothing.
  void show_port(const std::string& node, const std::string& port);
  // Looks through all the input for the rows that the node cannot take.
  void show_bad_rows(const std::string& node);

  bool is_loading() const { return child_ != nullptr || pause_.isActive(); }
  RowsView* rows() const { return rows_; }
  SourcesView* sources() const { return sources_; }
  HistogramView* histogram() const { return histogram_; }
  QCheckBox* only_conflicts() const { return only_conflicts_; }
  QTabBar* ports() const { return ports_; }
  QString status() const { return status_->text(); }
  // Reads all the input, or starts a preview that waits to be asked for.
  QToolButton* offer() const { return offer_; }

 protected:
  void showEvent(QShowEvent* event) override;

 private:
  enum class Effort : std::uint8_t { kUnasked, kAsked, kAllInput };

  void load(Effort effort);
  // Of a node on the way here that is previewed only on request. Empty if there is none.
  std::string costly_node() const;
  void hear(const QString& kind, const QJsonObject& event);
  void show_rows(const QJsonArray& rows);
  void show_sources();
  void show_histogram(const model::Descriptor& type, const model::Histogram& histogram, const QJsonArray& rows);
  std::string port() const;
  void tell(const QString& text, const char* look = "muted");
  void make_offer(const QString& title, Effort effort);

  Workspace& workspace_;
  std::string node_;
  bool is_stale_ = false;
  QTimer pause_;
  Child::Handle child_;
  std::function<void()> next_step_;
  int current_row_ = 0;
  Schema schema_;
  QJsonObject explanation_;
  int most_rows_ = 0;
  Effort effort_ = Effort::kUnasked;
  Effort offered_ = Effort::kAsked;

  QLabel* title_;
  QTabBar* ports_;
  QLabel* status_;
  QToolButton* offer_;
  QLabel* message_;
  QCheckBox* only_conflicts_;
  QSplitter* views_;
  RowsView* rows_;
  SourcesView* sources_;
  HistogramView* histogram_;
};

}  // namespace millrace::designer
