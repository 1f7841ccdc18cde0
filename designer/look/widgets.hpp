// Small widgets that look the same wherever they are. All show text as plain text.
#pragma once

#include <QBoxLayout>
#include <QFrame>
#include <QLabel>
#include <QTableWidget>
#include <QToolButton>
#include <functional>

namespace millrace::designer {

// `look` is muted, error or warning.
QLabel* label(const QString& text, const char* look = "");
QLabel* heading(const QString& text, double scale = 1);
void set_look(QWidget* widget, const char* look);

// Without an icon it shows its title, and with one that is its tip.
QToolButton* button(const QString& title, std::string_view icon_path, const std::function<void()>& action);

// A null widget is space that stretches.
QBoxLayout* row_of(std::initializer_list<QWidget*> widgets, int margin = 0, int spacing = 4);
QBoxLayout* column_of(std::initializer_list<QWidget*> widgets, int margin = 0, int spacing = 0);

void give_plain_look(QTableView* table);

// Rows of text that are only read.
class TextTable : public QTableWidget {
 public:
  // `hint` is shown while it has no rows.
  TextTable(const QStringList& titles, QString hint);

  void set_rows(const std::vector<QStringList>& rows);

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  QString hint_;
};

// A line across a page, with something that the user should know.
class Banner : public QFrame {
 public:
  Banner();

  void tell(const QString& text, const QString& offer = {}, std::function<void()> action = {});
  QString text() const { return text_->text(); }

 private:
  QLabel* text_;
  QToolButton* offer_;
  std::function<void()> action_;
};

}  // namespace millrace::designer
