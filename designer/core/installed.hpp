// The runner that the designer works with, and the nodes and functions that it offers.
#pragma once

#include <QStringList>

#include "model/catalog.hpp"

namespace millrace::designer {

struct ExpressionFunction {
  QString name;
  QString help;
};

struct Installed {
  // Asks the runner that lies beside this program. Throws a runtime_error with its complaint.
  explicit Installed(const QStringList& plugin_folders);

  QString runner;
  QStringList options;  // For every call.
  model::Catalog catalog;
  std::vector<ExpressionFunction> functions;
};

}  // namespace millrace::designer
