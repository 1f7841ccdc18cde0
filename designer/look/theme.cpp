#include "designer/look/theme.hpp"

#include <QApplication>
#include <QFontDatabase>
#include <QPainter>
#include <QProxyStyle>
#include <QStyleOption>
#include <QToolTip>
#include <algorithm>
#include <array>

#include "designer/look/icons.hpp"

namespace millrace::designer {
namespace {

Theme light_theme() {
  return {false,    0xF3F4F6, 0xFFFFFF, 0xFAFBFC, 0xD5D9E0, 0x1B2230,
          0x646E80, 0x0B7285, 0xC92A2A, 0xB35C00, 0x2B8A3E, 0x7048E8};
}

Theme dark_theme() {
  return {true,     0x20242B, 0x292E37, 0x181B20, 0x3E4552, 0xE4E7EC,
          0x9AA4B5, 0x3BC9DB, 0xFF8787, 0xFFB84D, 0x69DB7C, 0xB197FC};
}

Theme& current() {
  static Theme chosen = light_theme();
  return chosen;
}

QPalette palette_of(const Theme& look) {
  QPalette palette(look.base, look.window);
  for (const auto role :
       {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::HighlightedText, QPalette::ToolTipText}) {
    palette.setColor(role, look.text);
    palette.setColor(QPalette::Disabled, role, mix(look.window, look.muted, 0.6F));
  }
  palette.setColor(QPalette::Base, look.base);
  palette.setColor(QPalette::ToolTipBase, look.base);
  palette.setColor(QPalette::AlternateBase, mix(look.base, look.window, 0.6F));
  palette.setColor(QPalette::PlaceholderText, mix(look.base, look.muted, 0.8F));
  palette.setColor(QPalette::Highlight, mix(look.base, look.accent, 0.22F));
  palette.setColor(QPalette::Link, look.accent);
  return palette;
}

// Fusion's boxes can hardly be seen in the dark.
class Style : public QProxyStyle {
 public:
  Style() : QProxyStyle("Fusion") {}

  void drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                     const QWidget* widget) const override {
    if (element != PE_IndicatorCheckBox && element != PE_IndicatorItemViewItemCheck)
      return QProxyStyle::drawPrimitive(element, option, painter, widget);
    const bool is_on = option->state.testFlag(State_On);
    const QColor edge = is_on ? theme().accent : theme().muted;
    painter->save();
    painter->setRenderHint(QPainter::Antialiasing);
    painter->setPen(option->state.testFlag(State_HasFocus) ? QPen(theme().text, 2) : QPen(edge, 1));
    painter->setBrush(is_on ? theme().accent : theme().base);
    painter->drawRoundedRect(QRectF(option->rect).adjusted(0.5, 0.5, -0.5, -0.5), 3, 3);
    if (is_on) draw_icon(*painter, option->rect, icons::kTick, theme().base);
    painter->restore();
  }
};

constexpr const char* kStyle = R"(
  QToolBar { border: 0; border-bottom: 1px solid @border; padding: 3px 6px; spacing: 2px; background: @window; }
  QToolBar::separator { background: @border; width: 1px; margin: 5px 6px; }
  QMenuBar, QStatusBar { background: @window; }
  QToolButton { border: 1px solid transparent; border-radius: 5px; padding: 3px; }
  QToolButton:hover, QPushButton:hover { background: @hover; }
  QToolButton:checked, QToolButton:pressed { background: @chosen; }
  QToolButton:focus, QPushButton:focus, QLineEdit:focus, QComboBox:focus, #area:focus { border-color: @accent; }
  QToolButton::menu-indicator { image: none; }
  QPushButton { border: 1px solid @border; border-radius: 5px; padding: 4px 12px; background: @base; }
  QLineEdit, #area { border: 1px solid @border; border-radius: 5px; padding: 3px 4px; background: @base; }
  QTableView QLineEdit { border-radius: 0; padding: 0 2px; }
  QSplitter::handle, #rule { background: @border; }
  QTabWidget::pane { border: 0; border-top: 1px solid @border; top: -1px; }
  QTabBar::tab { padding: 6px 12px; color: @muted; border: 0; border-bottom: 2px solid transparent; }
  QTabBar::tab:selected { color: @text; border-bottom-color: @accent; }
  QTabBar::tab:selected:focus { background: @hover; }
  QHeaderView { background: @base; }
  QHeaderView::section { background: @base; color: @muted; padding: 3px 4px; border: 0; border-bottom: 1px solid @border; }
  QTableCornerButton::section { background: @base; border: 0; border-bottom: 1px solid @border; }
  QTableView { gridline-color: @line; }
  #grid { border: 1px solid @border; }
  #grid:focus { border-color: @accent; }
  QScrollBar { background: transparent; width: 10px; height: 10px; }
  QScrollBar::handle { background: @thumb; border-radius: 3px; margin: 2px; min-width: 24px; min-height: 24px; }
  QScrollBar::add-line, QScrollBar::sub-line { width: 0; height: 0; }
  QScrollBar::add-page, QScrollBar::sub-page { background: none; }
  QProgressBar { border: 0; border-radius: 3px; background: @border; }
  QProgressBar::chunk { border-radius: 3px; background: @accent; }
  #muted { color: @muted; }
  #error { color: @error; }
  #warning { color: @warning; }
  #banner { background: @notice; border-bottom: 1px solid @border; }
  #popup { background: @base; border: 1px solid @border; }
)";

}  // namespace

QColor Theme::of(model::Severity severity) const {
  return severity == model::Severity::kError ? error : severity == model::Severity::kWarning ? warning : muted;
}

QColor Theme::conflict() const { return mix(base, warning, 0.2F); }

QColor Theme::of_category(const std::string& category) const {
  const auto* const known = std::ranges::find(kCategories, category, &Category::name);
  const int hue = known != kCategories.end() ? known->hue : static_cast<int>(std::hash<std::string>()(category) % 360);
  return QColor::fromHsl(hue, dark ? 160 : 175, dark ? 170 : 92);
}

const Theme& theme() { return current(); }

void use_theme(bool dark) {
  const Theme& look = current() = dark ? dark_theme() : light_theme();
  QString style = kStyle;
  for (const auto& [name, color] : {std::pair("@border", look.border),
                                    {"@window", look.window},
                                    {"@base", look.base},
                                    {"@text", look.text},
                                    {"@muted", look.muted},
                                    {"@accent", look.accent},
                                    {"@error", look.error},
                                    {"@warning", look.warning},
                                    {"@line", mix(look.base, look.border, 0.5F)},
                                    {"@thumb", mix(look.border, look.muted, 0.3F)},
                                    {"@hover", mix(look.window, look.muted, 0.15F)},
                                    {"@chosen", mix(look.window, look.accent, 0.2F)},
                                    {"@notice", mix(look.base, look.warning, 0.15F)}})
    style.replace(name, color.name());
  if (qApp->styleSheet().isEmpty()) QApplication::setStyle(new Style);
  QApplication::setPalette(palette_of(look));
  QToolTip::setPalette(palette_of(look));
  qApp->setStyleSheet(style);
}

QColor mix(const QColor& under, const QColor& over, float share) {
  const auto part = [&](float a, float b) { return a + (b - a) * share; };
  return QColor::fromRgbF(part(under.redF(), over.redF()), part(under.greenF(), over.greenF()),
                          part(under.blueF(), over.blueF()));
}

QFont font_of(double scale, bool bold) {
  QFont font = QApplication::font();
  font.setPointSizeF(font.pointSizeF() * scale);
  font.setBold(bold);
  return font;
}

QFont code_font() {
  QFont font = QFontDatabase::systemFont(QFontDatabase::FixedFont);
  font.setPointSizeF(QApplication::font().pointSizeF());
  return font;
}

}  // namespace millrace::designer
