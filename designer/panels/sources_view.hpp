// The rows that went into one merged row. Each winning cell names its rule, and columns in conflict are tinted.
#pragma once

#include <QJsonObject>

#include "designer/look/widgets.hpp"

namespace millrace::designer {

class SourcesView : public QWidget {
 public:
  SourcesView();

  // `group` is one of an `explanation` event.
  void show_group(const QStringList& columns, const QJsonObject& group);

  QTableWidget* table() const { return table_; }
  QString summary() const { return summary_->text(); }

 private:
  QLabel* summary_;
  QTableWidget* table_;
};

}  // namespace millrace::designer
