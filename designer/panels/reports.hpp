// The panels that tell what is wrong with a job, and what its last run did.
#pragma once

#include <QPlainTextEdit>

#include "designer/core/workspace.hpp"
#include "designer/look/widgets.hpp"

namespace millrace::designer {

class ProblemList : public TextTable {
 public:
  ProblemList(Workspace& workspace, const std::function<void(const Problem&)>& chosen);

 private:
  Problems problems_;
};

class Log : public QPlainTextEdit {
 public:
  explicit Log(Run& run);
};

class VariableList : public TextTable {
 public:
  explicit VariableList(Run& run);
};

class Statistics : public QWidget {
 public:
  explicit Statistics(Workspace& workspace);

  // As a stat_catcher would give them.
  TextTable* table() const { return table_; }

 private:
  void show_run(Workspace& workspace);

  TextTable* table_;
};

}  // namespace millrace::designer
