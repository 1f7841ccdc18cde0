// A link on the canvas. Rows flow along solid lines, rejects along red dashes, and triggers along dots.
#pragma once

#include "designer/canvas/node_item.hpp"

namespace millrace::designer {

// One that leads back passes just outside `corner`, the top left one of its target.
QPainterPath link_curve(QPointF from, QPointF to, QPointF corner, bool is_trigger);

class LinkItem : public QGraphicsItem {
 public:
  explicit LinkItem(Link link);

  const Link& link() const { return link_; }
  void join(const NodeItem& source, const NodeItem& target);
  // Null before any run.
  void show_flow(const NodeRun::Flow* flow);
  const QString& caption() const { return caption_; }

  QRectF boundingRect() const override { return bounds_; }
  QPainterPath shape() const override;
  void paint(QPainter* painter, const QStyleOptionGraphicsItem* option, QWidget* widget) override;

 private:
  bool is_trigger() const { return link_.kind != Link::Kind::kData; }

  Link link_;
  QPainterPath curve_;
  QRectF bounds_;
  QString caption_;
};

}  // namespace millrace::designer
