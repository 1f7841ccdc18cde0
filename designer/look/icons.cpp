#include "designer/look/icons.hpp"

#include <QIconEngine>
#include <QPainter>
#include <QSvgRenderer>
#include <map>

#include "designer/core/text.hpp"
#include "designer/look/theme.hpp"

namespace millrace::designer {
namespace {

class LineIcon : public QIconEngine {
 public:
  LineIcon(std::string_view path, std::function<QColor()> color) : path_(path), color_(std::move(color)) {}

  QIconEngine* clone() const override { return new LineIcon(path_, color_); }

  void paint(QPainter* painter, const QRect& rect, QIcon::Mode mode, QIcon::State /*state*/) override {
    const QColor usual = color_ ? color_() : mix(theme().text, theme().muted, 0.4F);
    const int side = std::min(rect.width(), rect.height());
    QRectF area(0, 0, side, side);
    area.moveCenter(QRectF(rect).center());
    draw_icon(*painter, area, path_, mode == QIcon::Disabled ? mix(theme().window, theme().muted, 0.45F) : usual);
  }

  QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override {
    QPixmap picture(size);
    picture.fill(Qt::transparent);
    QPainter painter(&picture);
    paint(&painter, picture.rect(), mode, state);
    return picture;
  }

 private:
  std::string path_;
  std::function<QColor()> color_;
};

}  // namespace

void draw_icon(QPainter& painter, const QRectF& area, std::string_view path, const QColor& color) {
  static std::map<std::pair<std::string, QRgb>, QSvgRenderer> renderers;
  const auto [entry, added] = renderers.try_emplace({std::string(path), color.rgb()});
  if (added) {
    entry->second.load(QString(R"(<svg viewBox="0 0 24 24"><path d="%1" stroke="%2" fill="none" stroke-width="1.8" )"
                               R"(stroke-linecap="round" stroke-linejoin="round"/></svg>)")
                           .arg(qt(path).toHtmlEscaped(), color.name())
                           .toUtf8());
  }
  entry->second.render(&painter, area);
}

QIcon icon(std::string_view path, std::function<QColor()> color) { return QIcon(new LineIcon(path, std::move(color))); }

QIcon icon_of(const model::Descriptor& type) {
  return icon(path_of(&type), [category = type.category] { return theme().of_category(category); });
}

QIcon icon_of(model::Severity severity) {
  return icon(path_of(severity), [severity] { return theme().of(severity); });
}

std::string_view path_of(const model::Descriptor* type) {
  if (type == nullptr) return "M8.5 9a3.5 3.5 0 1 1 5.5 2.9c-1.3.9-2 1.4-2 3.1M12 19v.1";
  return type->icon.empty() ? std::string_view("M12 3l8 4.5v9L12 21l-8-4.5v-9z") : type->icon;
}

std::string_view path_of(model::Severity severity) {
  constexpr std::array<std::string_view, 3> kPaths = {"M12 3a9 9 0 1 0 0 18a9 9 0 1 0 0-18M12 11v6M12 7.5v.1",
                                                      "M12 4l9.5 16h-19zM12 10v4.5M12 17.3v.1",
                                                      "M12 3a9 9 0 1 0 0 18a9 9 0 1 0 0-18M12 7v6M12 16.5v.1"};
  return kPaths.at(static_cast<std::size_t>(severity));
}

}  // namespace millrace::designer
