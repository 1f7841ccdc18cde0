// Where text is typed: one line or several, with a list of suggestions below.
#pragma once

#include <QCompleter>
#include <QLineEdit>
#include <QPlainTextEdit>

#include "designer/forms/scope.hpp"

namespace millrace::designer {

using Suggest = std::function<Suggestions()>;

// Such a key is the window's, unless a field has typing of its own to undo.
bool is_history_key(const QEvent* event);
bool is_completion_key(const QKeyEvent* event);

// Narrows as the user types on.
class SuggestionList : public QCompleter {
 public:
  explicit SuggestionList(QWidget* editor);

  // `at` is within the editor.
  void open(const Suggestions& suggestions, const QString& typed, QRect at);
  void narrow(const QString& typed);
  bool is_open() const;
  // Whether the editor should leave this key to the list.
  bool takes(const QKeyEvent* event) const;

 private:
  QRect at_;
};

class LineEditor : public QLineEdit {
  Q_OBJECT

 public:
  explicit LineEditor(Suggest completions, QWidget* parent = nullptr);

  // Makes it a drop-down. Other text may still be typed.
  void offer(Suggest choices);
  void drop_down();
  // Unless the user is typing.
  void show_text(const QString& text);

 Q_SIGNALS:
  void committed();

 protected:
  bool event(QEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;

 private:
  void take(const QString& suggestion);

  Suggest completions_;
  Suggest choices_;
  SuggestionList* list_ = nullptr;
  bool completing_ = false;
};

// Enter breaks the line. Leaving it, or Ctrl+Enter, commits.
class AreaEditor : public QPlainTextEdit {
  Q_OBJECT

 public:
  explicit AreaEditor(Suggest completions);

  QString text() const;
  void show_text(const QString& text);

 Q_SIGNALS:
  void committed();

 protected:
  bool event(QEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void focusOutEvent(QFocusEvent* event) override;

 private:
  QString typed() const;
  void commit();

  Suggest completions_;
  SuggestionList* list_;
};

}  // namespace millrace::designer
