// Works a real window as a user does, with the mouse and the keys.
#pragma once

#include <gtest/gtest.h>

#include <QTemporaryDir>

#include "designer/core/text.hpp"
#include "designer/window/window.hpp"

namespace millrace::designer {

const Installed& installed();
QString sample(const QString& name);
// Lets events flow until it holds, and gives whether it came to.
bool eventually(const std::function<bool()>& holds);

class Driver : public testing::Test {
 protected:
  Driver();

  QString write(const QString& name, const std::string& text) const;
  std::string read(const QString& name) const;
  void open(const std::string& job);
  // A copy of it.
  void open_sample(const QString& name);

  JobPage& page() const { return *window.page(); }
  const std::string& text() const { return page().workspace().document().text(); }
  void settle();
  // If MILLRACE_SCREENSHOTS names a folder, in both themes.
  void take_picture(const QString& name);

  void press(const QKeySequence& keys);
  void type(const QString& text);
  void click(QWidget* widget, QPoint place, Qt::KeyboardModifiers modifiers = {});
  void click(QWidget* widget) { click(widget, widget->rect().center()); }
  void click(QAbstractItemView* view, int row, int column = 0);
  void click_tab(const QString& title, const QWidget* within);
  // The button that has this text.
  void click_button(const QString& title, const QWidget* within);
  void drag(QPointF from, QPointF to);
  void drop(const QMimeData& data, QPoint place);
  void drop_file(const QString& path, QPoint place);
  // Answers the next dialog that opens, by typing.
  void answer_next(const QString& text, const QKeySequence& keys = Qt::Key_Return);

  NodeItem& node(const std::string& name) const { return *page().canvas()->diagram().nodes().at(name); }
  void select(const std::string& name, Qt::KeyboardModifiers modifiers = {});
  Control* control(const std::string& key) const { return page().form()->control(key); }
  QTableView* grid(const std::string& key) const { return control(key)->findChild<QTableView*>(); }
  void fill(const std::string& key, const QString& text);
  // The first column of the list that is open.
  QStringList offered() const;
  void pick(const QString& text);
  void pick(const std::string& key, int row, const QString& title, const QString& text);
  QModelIndex cell(const std::string& key, int row, const QString& title) const;

  // As lines, with commas between the cells.
  static std::string contents(const QAbstractItemView* view);
  TextTable* table_in(JobPage::Panel panel);

  QTemporaryDir folder;
  Window window{installed()};
};

}  // namespace millrace::designer
