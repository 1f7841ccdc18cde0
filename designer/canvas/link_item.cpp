#include "designer/canvas/link_item.hpp"

#include <QPainter>

#include "designer/core/text.hpp"
#include "designer/look/theme.hpp"

namespace millrace::designer {
namespace {

// Little fits between two nodes.
QString brief(double number) {
  const QStringList units = {"", "k", "M", "G"};
  qsizetype unit = 0;
  for (; number >= 999.5 && unit + 1 < units.size(); ++unit) number /= 1000;
  return QString::number(number, 'f', number < 9.95 && unit > 0 ? 1 : 0) + units[unit];
}

QPainterPath detour(QPointF from, QPointF to, QPointF target, bool is_trigger) {
  constexpr double kOut = 15;
  constexpr double kCorner = 10;
  const auto turned = [&](QPointF point) { return is_trigger ? point.transposed() : point; };
  const QPointF start = turned(from);
  const QPointF end = turned(to);
  const double lane = turned(target).y() - kOut;
  const std::array<QPointF, 6> corners = {
      start, {start.x() + kOut, start.y()}, {start.x() + kOut, lane}, {end.x() - kOut, lane}, {end.x() - kOut, end.y()},
      end};
  const auto towards = [&](QPointF corner, QPointF other) {
    const QLineF side(corner, other);
    return turned(side.pointAt(std::min(kCorner / std::max(side.length(), 1.0), 0.5)));
  };
  QPainterPath path(from);
  for (std::size_t i = 1; i + 1 < corners.size(); ++i) {
    path.lineTo(towards(corners[i], corners[i - 1]));
    path.quadTo(turned(corners[i]), towards(corners[i], corners[i + 1]));
  }
  path.lineTo(to);
  return path;
}

}  // namespace

QPainterPath link_curve(QPointF from, QPointF to, QPointF corner, bool is_trigger) {
  const double ahead = is_trigger ? to.y() - from.y() : to.x() - from.x();
  if (ahead < 0) return detour(from, to, corner, is_trigger);
  const double pull = std::max(ahead / 2, 24.0);
  const QPointF tangent = is_trigger ? QPointF(0, pull) : QPointF(pull, 0);
  QPainterPath path(from);
  path.cubicTo(from + tangent, to - tangent, to);
  return path;
}

LinkItem::LinkItem(Link link) : link_(std::move(link)) {
  setFlag(ItemIsSelectable);
  setZValue(-1);
  if (is_trigger()) caption_ = qt(kLinkKeys.at(static_cast<std::size_t>(link_.kind))).replace('_', ' ');
}

void LinkItem::join(const NodeItem& source, const NodeItem& target) {
  using enum NodeItem::Port::Side;
  const QPointF from = source.place_of(is_trigger() ? kTrigger : kOutput, link_.port);
  const QPointF to =
      is_trigger() ? QPointF(target.card().center().x(), target.y()) : target.place_of(kInput, link_.input);
  if (!curve_.isEmpty() && QPointF(curve_.elementAt(0)) == from && curve_.currentPosition() == to) return;
  prepareGeometryChange();
  curve_ = link_curve(from, to, target.pos(), is_trigger());
  bounds_ = curve_.controlPointRect().adjusted(-50, -20, 50, 20);
}

void LinkItem::show_flow(const NodeRun::Flow* flow) {
  constexpr qint64 kLongest = 9'999'999;
  constexpr qint64 kWorthARate = 10'000;
  if (is_trigger()) return;
  QString caption;
  if (flow != nullptr) {
    caption = flow->rows > kLongest ? brief(static_cast<double>(flow->rows)) : grouped(flow->rows);
    if (flow->rows >= kWorthARate) caption += '\n' + brief(flow->rows_per_second) + "/s";
  }
  setToolTip(flow != nullptr ? QString("%1 rows, %2 a second").arg(grouped(flow->rows), brief(flow->rows_per_second))
                             : "");
  if (std::exchange(caption_, caption) != caption) update();
}

QPainterPath LinkItem::shape() const { return QPainterPathStroker(QPen(Qt::black, 12)).createStroke(curve_); }

void LinkItem::paint(QPainter* painter, const QStyleOptionGraphicsItem* /*option*/, QWidget* /*widget*/) {
  const Theme& look = theme();
  const bool is_bad = link_.port == "reject" || link_.kind == Link::Kind::kAfterError;
  const QColor color = is_bad ? look.error : is_trigger() ? look.trigger : look.muted;
  if (isSelected()) painter->strokePath(curve_, QPen(mix(look.canvas, look.accent, 0.4F), 7));
  const Qt::PenStyle style = is_trigger() ? Qt::DotLine : is_bad ? Qt::DashLine : Qt::SolidLine;
  painter->strokePath(curve_, QPen(color, link_.port == "main" ? 1.8 : 1.3, style, Qt::RoundCap));

  const QPointF along = is_trigger() ? QPointF(0, 1) : QPointF(1, 0);
  const QPointF tip = curve_.currentPosition() - (is_trigger() ? 1 : 5) * along;
  const QPointF across = 4 * along.transposed();
  painter->setPen(Qt::NoPen);
  painter->setBrush(color);
  painter->drawPolygon(QPolygonF({tip, tip - 7 * along + across, tip - 7 * along - across}));
  if (caption_.isEmpty()) return;

  QFont font = font_of(1);
  font.setPixelSize(10);
  painter->setFont(font);
  QRectF area({}, QFontMetricsF(font).size(0, caption_) + QSizeF(8, 2));
  area.moveCenter(curve_.pointAtPercent(0.5) - 3 * along);
  painter->setPen(QPen(mix(look.canvas, color, 0.4F), 1));
  painter->setBrush(look.base);
  painter->drawRoundedRect(area, 4, 4);
  painter->setPen(is_trigger() || is_bad ? color : look.text);
  painter->drawText(area, Qt::AlignCenter, caption_);
}

}  // namespace millrace::designer
