#include "designer/canvas/canvas.hpp"

#include <QMenu>
#include <QMimeData>
#include <QMouseEvent>
#include <QScrollBar>

#include "designer/canvas/palette.hpp"
#include "designer/core/text.hpp"
#include "designer/look/theme.hpp"
#include "designer/look/widgets.hpp"

namespace millrace::designer {
namespace {

using enum NodeItem::Port::Side;

constexpr double kLeastZoom = 0.1;
constexpr double kMostZoom = 3;
constexpr QPointF kHalfCard(NodeItem::kWidth / 2.0, NodeItem::kHeadHeight / 2.0);

QPointF direction_of(int key) {
  return {static_cast<double>((key == Qt::Key_Right ? 1 : 0) - (key == Qt::Key_Left ? 1 : 0)),
          static_cast<double>((key == Qt::Key_Down ? 1 : 0) - (key == Qt::Key_Up ? 1 : 0))};
}

}  // namespace

Canvas::Canvas(Workspace& workspace) : workspace_(workspace), diagram_(workspace), commands_(workspace, diagram_) {
  constexpr double kExtent = 2e7;
  setScene(&diagram_);
  setSceneRect(-kExtent, -kExtent, 2 * kExtent, 2 * kExtent);
  setAccessibleName("Canvas");
  setFrameShape(NoFrame);
  setRenderHints(QPainter::Antialiasing | QPainter::TextAntialiasing);
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  setDragMode(RubberBandDrag);
  setTransformationAnchor(AnchorUnderMouse);
  setViewportUpdateMode(FullViewportUpdate);
  setAcceptDrops(true);
}

std::optional<QPointF> Canvas::mouse_place() const {
  const QPoint place = viewport()->mapFromGlobal(QCursor::pos());
  return viewport()->rect().contains(place) ? std::optional(mapToScene(place)) : std::nullopt;
}

void Canvas::add_node(const std::string& type) {
  commands_.add_node(type, std::nullopt, diagram_.subject());
  reveal_selection();
  setFocus();
}

void Canvas::offer_nodes(const QString& typed) {
  const std::optional<QPointF> mouse = diagram_.subject() ? std::nullopt : mouse_place();
  offer_nodes(typed, mouse ? std::optional(point_from(*mouse - kHalfCard)) : std::nullopt, diagram_.subject());
}

void Canvas::offer_nodes(const QString& typed, std::optional<Point> place, const std::optional<Link>& within) {
  auto* const popup = new QFrame(this, Qt::Popup);
  auto* const types = new Palette(workspace_.installed().catalog);
  popup->setObjectName("popup");
  popup->setAttribute(Qt::WA_DeleteOnClose);
  popup->setLayout(column_of({types}));
  popup->resize(230, 320);
  connect(types, &Palette::chosen, this, [=, this](const std::string& type) {
    popup->close();
    commands_.add_node(type, place, within);
    reveal_selection();
  });
  connect(types->types(), &QTreeWidget::itemClicked, types->search(), &QLineEdit::returnPressed);
  const NodeItem* const source = within ? diagram_.node(within->source) : nullptr;
  const QPoint wish = place               ? mapFromScene(place->x, place->y)
                      : source != nullptr ? mapFromScene(source->card().topRight() + QPointF(30, 0))
                                          : rect().center();
  popup->move(mapToGlobal(QPoint(std::clamp(wish.x(), 0, width()), std::clamp(wish.y(), 0, height() / 2))));
  popup->show();
  types->search()->setFocus();
  types->search()->setText(typed);
}

void Canvas::add_note() {
  setFocus();
  commands_.add_note(point_from(mouse_place().value_or(mapToScene(rect().center()))));
}

void Canvas::paste() {
  const std::optional<QPointF> mouse = mouse_place();
  commands_.paste(mouse && itemAt(mapFromScene(*mouse)) == nullptr ? std::optional(point_from(*mouse)) : std::nullopt);
  reveal_selection();
}

void Canvas::zoom(double factor) {
  has_been_used_ = true;
  const double level = std::clamp(transform().m11() * factor, kLeastZoom, kMostZoom);
  setTransform(QTransform::fromScale(level, level));
}

void Canvas::fit() {
  constexpr double kMargin = 24;
  // When a job opens, it is better to see its start than to read none of it.
  const double least = has_been_used_ ? kLeastZoom : 0.62;
  QRectF all;
  for (const auto& [name, node] : diagram_.nodes()) all |= node->card();
  for (const NoteItem* note : diagram_.notes()) all |= note->sceneBoundingRect();
  all.adjust(-kMargin, -kMargin, kMargin, kMargin);
  const double level = std::clamp(std::min(width() / all.width(), height() / all.height()), least, 1.0);
  setTransform(QTransform::fromScale(level, level));
  centerOn(std::min(all.center().x(), all.left() + width() / level / 2),
           std::min(all.center().y(), all.top() + height() / level / 2));
}

void Canvas::reveal_selection() {
  QRectF chosen;
  for (const QGraphicsItem* item : diagram_.selectedItems()) chosen |= item->sceneBoundingRect();
  if (!chosen.isNull()) ensureVisible(chosen, 12, 12);
}

void Canvas::resizeEvent(QResizeEvent* event) {
  QGraphicsView::resizeEvent(event);
  if (!has_been_used_) fit();
}

void Canvas::mousePressEvent(QMouseEvent* event) {
  has_been_used_ = true;
  const QPointF place = mapToScene(event->pos());
  NodeItem* const node = diagram_.node_at(place);
  const NodeItem::Port* const port = node != nullptr ? node->port_at(place) : nullptr;
  if (event->button() == Qt::MiddleButton || event->modifiers() == Qt::ShiftModifier) {
    panning_from_ = event->pos();
  } else if (event->button() != Qt::LeftButton) {
    if (QGraphicsItem* const item = itemAt(event->pos()); item == nullptr || !item->isSelected()) {
      diagram_.clearSelection();
      if (item != nullptr) item->setSelected(true);
    }
  } else if (node != nullptr && node->has_badge_at(place)) {
    Q_EMIT problem_chosen(Problem(node->problems()[0]));
  } else if (port != nullptr && port->side != kInput) {
    const bool is_trigger = port->side == kTrigger;
    drawing_ = {{node->name(), is_trigger ? "main" : port->name}, is_trigger, node->pos() + port->at, place};
  } else {
    QGraphicsView::mousePressEvent(event);
  }
}

void Canvas::mouseMoveEvent(QMouseEvent* event) {
  if (panning_from_) {
    const QPoint shift = event->pos() - *std::exchange(panning_from_, event->pos());
    horizontalScrollBar()->setValue(horizontalScrollBar()->value() - shift.x());
    verticalScrollBar()->setValue(verticalScrollBar()->value() - shift.y());
  } else if (drawing_) {
    drawing_->to = mapToScene(event->pos());
    viewport()->update();
  } else {
    QGraphicsView::mouseMoveEvent(event);
  }
}

void Canvas::mouseReleaseEvent(QMouseEvent* event) {
  panning_from_.reset();
  if (drawing_) {
    drawing_->to = mapToScene(event->pos());
    viewport()->update();
    return end_drawing(*std::exchange(drawing_, std::nullopt));
  }
  const QGraphicsItem* const held = diagram_.mouseGrabberItem();
  QGraphicsView::mouseReleaseEvent(event);
  if (held != nullptr && !held->hasFocus()) diagram_.keep_layout("Move");
}

void Canvas::end_drawing(Drawing drawing) {
  const NodeItem* const target = diagram_.node_at(drawing.to);
  if (target == nullptr) {
    const Point place = point_from(drawing.to - QPointF(0, kHalfCard.y()));
    if (!drawing.is_trigger) offer_nodes({}, place, drawing.link);
    return;
  }
  if (target->name() == drawing.link.source) return diagram_.select({target->name()});
  drawing.link.target = target->name();
  const NodeItem::Port* const input = drawing.is_trigger ? nullptr : target->nearest_input(drawing.to);
  if (input == nullptr) return offer_triggers(drawing.link);
  drawing.link.input = input->name;
  commands_.add_link(drawing.link);
}

void Canvas::offer_triggers(const Link& link) {
  auto* const menu = new QMenu(this);
  menu->setAttribute(Qt::WA_DeleteOnClose);
  const auto offer = [&](const char* title, Link::Kind kind) {
    const Link trigger{link.source, kind == Link::Kind::kForEach ? link.port : "main", link.target, "main", kind};
    menu->addAction(title, this, [this, trigger] { commands_.add_link(trigger); });
  };
  offer("Run after &success", Link::Kind::kAfter);
  offer("Run after an &error", Link::Kind::kAfterError);
  offer("Run for each &row", Link::Kind::kForEach);
  menu->popup(mapToGlobal(mapFromScene(diagram_.node(link.target)->card().center())));
}

void Canvas::mouseDoubleClickEvent(QMouseEvent* event) {
  const QPointF place = mapToScene(event->pos());
  if (diagram_.node_at(place) != nullptr) return Q_EMIT form_wanted();
  if (itemAt(event->pos()) == nullptr) return offer_nodes({}, point_from(place - kHalfCard), std::nullopt);
  QGraphicsView::mouseDoubleClickEvent(event);
}

void Canvas::contextMenuEvent(QContextMenuEvent* event) {
  if (diagram_.focusItem() != nullptr) return QGraphicsView::contextMenuEvent(event);
  auto* const menu = new QMenu(this);
  menu->setAttribute(Qt::WA_DeleteOnClose);
  menu->addActions(actions());
  menu->popup(event->globalPos());
}

void Canvas::wheelEvent(QWheelEvent* event) {
  has_been_used_ = true;
  if (event->modifiers() == Qt::ControlModifier) return zoom(std::pow(1.0015, event->angleDelta().y()));
  const QPoint turn = event->pixelDelta().isNull() ? event->angleDelta() / 2 : event->pixelDelta();
  const QPoint shift = event->modifiers() == Qt::ShiftModifier ? turn.transposed() : turn;
  horizontalScrollBar()->setValue(horizontalScrollBar()->value() - shift.x());
  verticalScrollBar()->setValue(verticalScrollBar()->value() - shift.y());
}

void Canvas::keyPressEvent(QKeyEvent* event) {
  if (diagram_.focusItem() != nullptr) return QGraphicsView::keyPressEvent(event);
  const int key = event->key();
  if (!direction_of(key).isNull()) return step(direction_of(key), event->modifiers().testFlag(Qt::ShiftModifier));
  if (key == Qt::Key_Return || key == Qt::Key_Enter) return Q_EMIT form_wanted();
  if (key == Qt::Key_Escape) {
    drawing_.reset();
    diagram_.clearSelection();
    viewport()->update();
  } else if (!event->text().isEmpty() && event->text()[0].isLetter() &&
             (event->modifiers() & ~Qt::ShiftModifier) == 0) {
    offer_nodes(event->text());
  } else {
    event->ignore();
  }
}

void Canvas::step(QPointF direction, bool moves) {
  constexpr double kStep = 10;
  const QList<QGraphicsItem*> chosen = diagram_.selectedItems();
  if (moves) {
    for (QGraphicsItem* item : chosen) {
      if (item->flags().testFlag(QGraphicsItem::ItemIsMovable)) item->setPos(item->pos() + kStep * direction);
    }
    return diagram_.keep_layout("Move");
  }
  const std::vector<model::Node>& all = workspace_.outline().job.nodes;
  const std::optional<Link> subject = diagram_.subject();
  std::string nearest = subject ? subject->source : all.empty() ? "" : all[0].name;
  double least = subject ? HUGE_VAL : 0;
  for (const auto& [name, node] : diagram_.nodes()) {
    const QPointF way = subject ? node->pos() - diagram_.node(subject->source)->pos() : QPointF();
    const double ahead = QPointF::dotProduct(way, direction);
    const double cost = ahead + 3 * std::abs(QPointF::dotProduct(way, direction.transposed()));
    if (ahead <= 0 || cost >= least) continue;
    least = cost;
    nearest = name;
  }
  diagram_.select({nearest});
  reveal_selection();
}

void Canvas::dragEnterEvent(QDragEnterEvent* event) { dragMoveEvent(event); }

void Canvas::dragMoveEvent(QDragMoveEvent* event) {
  event->setDropAction(Qt::CopyAction);
  event->setAccepted(event->mimeData()->hasFormat(kNodeTypeFormat) || event->mimeData()->hasUrls());
}

void Canvas::dropEvent(QDropEvent* event) {
  has_been_used_ = true;
  // A file manager removes what was moved.
  event->setDropAction(Qt::CopyAction);
  event->accept();
  setFocus();
  const QPointF where = mapToScene(event->position().toPoint());
  Point place = point_from(where - kHalfCard);
  if (const std::string type = event->mimeData()->data(kNodeTypeFormat).toStdString(); !type.empty()) {
    const NodeItem* const node = diagram_.node_at(where);
    const LinkItem* const link = diagram_.link_at(where);
    if (node == nullptr && link == nullptr) {
      commands_.add_node(type, place, std::nullopt);
    } else {
      commands_.add_node(type, std::nullopt, node != nullptr ? Link{node->name()} : link->link());
    }
  }
  for (const QUrl& url : event->mimeData()->urls()) {
    const QString path = url.toLocalFile();
    if (path.endsWith(".yaml") || path.endsWith(".yml") || path.endsWith(".item")) {
      Q_EMIT job_dropped(path);
    } else if (!path.isEmpty() && commands_.add_reader_of(path, place)) {
      place.y += kRowPitch;
    }
  }
}

void Canvas::drawForeground(QPainter* painter, const QRectF& /*area*/) {
  if (drawing_) {
    painter->strokePath(link_curve(drawing_->from, drawing_->to, drawing_->to, drawing_->is_trigger),
                        QPen(drawing_->is_trigger ? theme().trigger : theme().accent, 2, Qt::DashLine));
  }
  if (!diagram_.nodes().empty() || !diagram_.notes().empty()) return;
  painter->resetTransform();
  painter->setPen(theme().muted);
  painter->setFont(font_of(1.15));
  painter->drawText(viewport()->rect(), Qt::AlignCenter,
                    "Drop a data file here, drag a node from the left,\nor type a node's name.");
}

}  // namespace millrace::designer
