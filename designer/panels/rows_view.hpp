// Rows in a table whose header tells each column's type, its share of nulls and how its values are spread.
#pragma once

#include <QJsonArray>
#include <QTableView>
#include <millrace/types.hpp>
#include <set>

namespace millrace::designer {

struct ColumnProfile {
  static ColumnProfile of(Type type, const QJsonArray& rows, int column);

  double null_share = 0;
  std::vector<int> bars;  // By value for numbers and times; else the counts of the commonest values.
  QString summary;
};

class RowsView : public QTableView {
 public:
  using Conflicts = std::set<std::pair<int, int>>;  // Rows and columns.

  RowsView();

  // Each row is an array of texts and nulls.
  void show_rows(Schema schema, QJsonArray rows, Conflicts conflicts = {});
  const ColumnProfile& profile(int column) const;

 protected:
  void keyPressEvent(QKeyEvent* event) override;

 private:
  class Model;
  class Header;

  Model* model_;
};

}  // namespace millrace::designer
