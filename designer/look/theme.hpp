// The light and the dark look.
#pragma once

#include <QColor>
#include <QFont>

#include "model/message.hpp"

namespace millrace::designer {

struct Category {
  std::string_view name;
  int hue;
};

// In the order in which a job uses them.
inline constexpr std::array<Category, 9> kCategories = {{{"Files", 212},
                                                         {"Databases", 236},
                                                         {"Merge", 172},
                                                         {"Changes", 28},
                                                         {"Rows", 135},
                                                         {"Columns", 272},
                                                         {"Combine", 322},
                                                         {"Reshape", 48},
                                                         {"Control", 195}}};

struct Theme {
  QColor of(model::Severity severity) const;
  QColor of_category(const std::string& category) const;
  // Behind values that disagree.
  QColor conflict() const;

  bool dark;
  QColor window;
  QColor base;
  QColor canvas;
  QColor border;
  QColor text;
  QColor muted;
  QColor accent;
  QColor error;
  QColor warning;
  QColor success;
  QColor trigger;
};

const Theme& theme();
// Restyles the whole application.
void use_theme(bool dark);

// So much of `over` on `under`.
QColor mix(const QColor& under, const QColor& over, float share);
QFont font_of(double scale, bool bold = false);
QFont code_font();

}  // namespace millrace::designer
