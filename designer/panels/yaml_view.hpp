// The document's text, to read and to type in.
#pragma once

#include <QPlainTextEdit>

#include "designer/core/document.hpp"

namespace millrace::designer {

class YamlView : public QPlainTextEdit {
 public:
  explicit YamlView(Document& job);

  // Counted from 1.
  void go_to_line(int line);

 protected:
  bool event(QEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void showEvent(QShowEvent* event) override;

 private:
  QStringList shown_lines() const;
  void show_document();
  void take_typing();
  void mark_flaw();

  Document& job_;
  bool is_copying_ = false;  // In either direction.
};

}  // namespace millrace::designer
