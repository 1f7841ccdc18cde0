// The node types by category, to search, to drag and to choose from.
#pragma once

#include <QLineEdit>
#include <QTreeWidget>

#include "model/catalog.hpp"

namespace millrace::designer {

inline constexpr const char* kNodeTypeFormat = "application/x-millrace-node-type";

class Palette : public QWidget {
  Q_OBJECT

 public:
  explicit Palette(const model::Catalog& catalog);

  QLineEdit* search() const { return search_; }
  QTreeWidget* types() const { return types_; }

 Q_SIGNALS:
  void chosen(const std::string& type);

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  void filter(const QString& words);
  void choose(const QTreeWidgetItem* item);

  QLineEdit* search_;
  QTreeWidget* types_;
};

}  // namespace millrace::designer
