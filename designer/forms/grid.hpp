// A control with rows, in which each column is a parameter. The last row is blank, and what is typed there adds one.
#pragma once

#include <QBoxLayout>
#include <QTableView>

#include "designer/forms/control.hpp"

namespace millrace::designer {

class Grid : public Control {
 public:
  explicit Grid(const Slot& slot);

  void refresh() override;
  void lead_to(const Path& path) override;
  void mark(const std::vector<Path>& wrong) override;
  bool is_wide() const override { return true; }

 protected:
  // How the value is taken apart, and put together again.
  virtual Parameters read_columns() const = 0;
  virtual TableRows read_rows() const = 0;
  virtual void store(const TableRows& rows) = 0;
  // The column without which a row cannot be written, if there is one.
  virtual std::string key_column() const { return {}; }

  const Parameters& columns() const { return columns_; }
  const TableRows& rows() const { return rows_; }
  void add_tool(QWidget* tool) { tools_->addWidget(tool); }
  void set_read_only(bool read_only);

 private:
  class Model;
  class Delegate;
  class View;

  const Yaml& row(int index) const;
  const Parameter& column(int index) const { return columns_[static_cast<std::size_t>(index)]; }
  bool is_enabled(const QModelIndex& cell) const;
  QModelIndex cell_at(const Path& path) const;
  void set_cell(const QModelIndex& cell, const Yaml& value);
  void remove_row();
  void move_row(int by);
  void fit_columns();

  Parameters columns_;
  TableRows rows_;
  QModelIndexList wrong_;
  bool read_only_ = false;
  QAbstractTableModel* model_;
  QTableView* view_;
  QBoxLayout* tools_;
  QWidget* row_tools_;
};

}  // namespace millrace::designer
