#include "designer/canvas/node_item.hpp"

#include <QCursor>
#include <QGraphicsSceneHoverEvent>
#include <QPainter>
#include <QStyleOptionGraphicsItem>

#include "designer/core/text.hpp"
#include "designer/look/icons.hpp"
#include "designer/look/theme.hpp"

namespace millrace::designer {
namespace {

using enum NodeItem::Port::Side;

constexpr double kPortPitch = 15;
constexpr double kPortRadius = 4.5;
constexpr double kReach = 10;  // Of the mouse.
constexpr QPointF kBadge(NodeItem::kWidth - 8, 0);

double distance(QPointF a, QPointF b) { return QLineF(a, b).length(); }

// The card has a fixed size, so its text must have one too.
QFont card_font(int pixels, bool bold = false) {
  QFont font = font_of(1, bold);
  font.setPixelSize(pixels);
  return font;
}

void draw_line_of_text(QPainter& painter, const QRectF& area, const QString& text, Qt::Alignment side) {
  painter.drawText(area, static_cast<int>(side | Qt::AlignVCenter) | Qt::TextSingleLine,
                   QFontMetricsF(painter.font()).elidedText(text, Qt::ElideRight, area.width()));
}

}  // namespace

NodeItem::NodeItem(std::string name, const model::Descriptor* type) : name_(std::move(name)), type_(type) {
  setFlags(ItemIsSelectable | ItemIsMovable | ItemSendsGeometryChanges);
  setAcceptHoverEvents(true);
  if (type != nullptr) {
    add_ports(kInput, shown_inputs(*type));
    add_ports(kOutput, type->outputs);
  }
  ports_.push_back(
      {kTrigger, "", {kWidth / 2.0, height_}, "Drag to a node of another subjob, which then runs after this."});
}

void NodeItem::add_ports(Port::Side side, const std::vector<model::Port>& ports) {
  double next = kHeadHeight + 3;
  for (const model::Port& port : ports) {
    const double y = port.name == "main" ? kHeadHeight / 2.0 : std::exchange(next, next + kPortPitch);
    ports_.push_back({side, port.name, {side == kInput ? 0.0 : kWidth, y}, qt(port.name + ": " + port.help)});
    height_ = std::max(height_, y + 12);
  }
}

void NodeItem::show_settings(const Yaml& node) {
  const QString condition = node.find("run_if") != nullptr ? ", if…" : "";
  const QString subtitle = qt(type_ != nullptr ? type_->title : at(node, "type").text) + condition;
  description_ = qt(at(node, "description").text);
  if (std::exchange(subtitle_, subtitle) != subtitle) update();
}

void NodeItem::show_status(Status status) {
  const bool changes = !status.problems.empty() || !status_.problems.empty() || status.state != status_.state;
  status_ = std::move(status);
  std::ranges::stable_sort(status_.problems, std::greater(), &Problem::severity);
  if (changes) update();
}

bool NodeItem::has_failed() const {
  return std::ranges::any_of(status_.problems, [](const Problem& each) { return each.is_error() && each.from_run; });
}

QPointF NodeItem::place_of(Port::Side side, const std::string& port) const {
  for (const Port& each : ports_) {
    if (each.side == side && (each.name == port || side == kTrigger)) return pos() + each.at;
  }
  return pos() + QPointF(side == kInput ? 0 : kWidth, kHeadHeight / 2.0);
}

const NodeItem::Port* NodeItem::port_at(QPointF place) const {
  const Port& nearest =
      *std::ranges::min_element(ports_, {}, [&](const Port& port) { return distance(pos() + port.at, place); });
  return distance(pos() + nearest.at, place) <= kReach ? &nearest : nullptr;
}

const NodeItem::Port* NodeItem::nearest_input(QPointF place) const {
  const Port& nearest = *std::ranges::min_element(ports_, {}, [&](const Port& port) {
    return std::pair(port.side != kInput, std::abs(y() + port.at.y() - place.y()));
  });
  return nearest.side == kInput ? &nearest : nullptr;
}

bool NodeItem::has_badge_at(QPointF place) const {
  return !status_.problems.empty() && distance(pos() + kBadge, place) <= kReach;
}

QRectF NodeItem::boundingRect() const { return own_card().adjusted(-kReach, -kReach, kReach, kReach); }

QVariant NodeItem::itemChange(GraphicsItemChange change, const QVariant& value) {
  if (change == ItemPositionHasChanged && moved) moved();
  return value;
}

void NodeItem::hoverMoveEvent(QGraphicsSceneHoverEvent* event) {
  const Port* const port = port_at(event->scenePos());
  QStringList lines = {qt(name_), description_};
  for (const Problem& problem : status_.problems) lines << sentence(problem.full_text());
  lines.removeAll("");
  setToolTip(plain_tip(port != nullptr ? port->help : lines.join('\n')));
  setCursor(has_badge_at(event->scenePos()) ? Qt::PointingHandCursor
            : port != nullptr               ? Qt::CrossCursor
                                            : Qt::ArrowCursor);
}

void NodeItem::paint(QPainter* painter, const QStyleOptionGraphicsItem* option, QWidget* /*widget*/) {
  constexpr double kCorner = 8;
  constexpr double kLegible = 0.3;
  const Theme& look = theme();
  const bool is_wrong = !status_.problems.empty() && status_.problems[0].is_error();
  QColor edge = is_wrong ? look.error : mix(look.border, look.muted, 0.25F);
  if (isSelected()) {
    painter->setPen(QPen(mix(look.canvas, look.accent, 0.3F), 7));
    painter->drawRoundedRect(own_card(), kCorner, kCorner);
    if (!is_wrong) edge = look.accent;
  }
  painter->setPen(QPen(edge, isSelected() || is_wrong ? 1.6 : 1));
  painter->setBrush(has_failed() ? mix(look.base, look.error, 0.2F) : look.base);
  painter->drawRoundedRect(own_card(), kCorner, kCorner);
  if (QStyleOptionGraphicsItem::levelOfDetailFromTransform(painter->worldTransform()) < kLegible) return;
  paint_head(*painter);
  paint_ports(*painter, isSelected() || option->state.testFlag(QStyle::State_MouseOver));
  paint_badge(*painter);
}

void NodeItem::paint_head(QPainter& painter) const {
  const Theme& look = theme();
  const QColor color = type_ != nullptr ? look.of_category(type_->category) : look.muted;
  const QRectF tile(9, 8, 30, 30);
  painter.setPen(Qt::NoPen);
  painter.setBrush(mix(look.base, color, 0.15F));
  painter.drawRoundedRect(tile, 6, 6);
  draw_icon(painter, tile.adjusted(5, 5, -5, -5), path_of(type_), color);

  const QRectF line(46, 7, kWidth - 52, 17);
  painter.setFont(card_font(12, true));
  painter.setPen(status_.state == NodeRun::State::kSkipped ? look.muted : look.text);
  draw_line_of_text(painter, line, qt(name_), Qt::AlignLeft);
  painter.setFont(card_font(11));
  painter.setPen(look.muted);
  draw_line_of_text(painter, line.translated(0, 16), subtitle_, Qt::AlignLeft);
}

void NodeItem::paint_ports(QPainter& painter, bool hovered) const {
  const Theme& look = theme();
  painter.setFont(card_font(10));
  for (const Port& port : ports_) {
    if (port.side == kTrigger && !hovered) continue;
    const QColor color = port.side == kTrigger ? look.trigger : port.name == "reject" ? look.error : look.muted;
    painter.setPen(QPen(color, 1.3));
    painter.setBrush(port.side == kInput ? look.base : color);
    const double radius = port.name == "main" ? kPortRadius : kPortRadius - 1;
    painter.drawEllipse(port.at, radius, radius);
    if (port.name == "main") continue;
    painter.setPen(look.muted);
    draw_line_of_text(painter, {10, port.at.y() - kPortPitch / 2 - 1, kWidth - 20, kPortPitch}, qt(port.name),
                      port.side == kInput ? Qt::AlignLeft : Qt::AlignRight);
  }
}

void NodeItem::paint_badge(QPainter& painter) const {
  constexpr double kRadius = 8;
  const Theme& look = theme();
  QColor color = look.success;
  std::string_view path = icons::kTick;
  if (!status_.problems.empty()) {
    color = look.of(status_.problems[0].severity);
    path = "M12 5.5v8M12 18v.3";
  } else if (status_.state == NodeRun::State::kRunning) {
    color = look.accent;
    path = "M9 7v10l8-5z";
  } else if (status_.state != NodeRun::State::kSucceeded) {
    return;
  }
  painter.setPen(QPen(look.canvas, 1.5));
  painter.setBrush(color);
  const QRectF area(kBadge - QPointF(kRadius, kRadius), QSizeF(2 * kRadius, 2 * kRadius));
  painter.drawEllipse(area);
  for (const double shift : {-0.3, 0.3})
    draw_icon(painter, area.adjusted(1 + shift, 1, shift - 1, -1), path, look.base);
}

}  // namespace millrace::designer
