// A node on the canvas: a card with its ports.
#pragma once

#include <QGraphicsItem>
#include <optional>

#include "designer/core/run.hpp"

namespace millrace::designer {

class NodeItem : public QGraphicsItem {
 public:
  static constexpr int kWidth = 152;
  static constexpr int kHeadHeight = 46;

  struct Port {
    enum class Side : std::uint8_t { kInput, kOutput, kTrigger };

    Side side;
    std::string name;
    QPointF at;
    QString help{};
  };

  // What is known about it at the moment.
  struct Status {
    Problems problems;
    std::optional<NodeRun::State> state;
  };

  // `type` is null if it is not installed.
  NodeItem(std::string name, const model::Descriptor* type);

  const std::string& name() const { return name_; }
  const model::Descriptor* descriptor() const { return type_; }
  void show_settings(const Yaml& node);
  void show_status(Status status);
  const Problems& problems() const { return status_.problems; }
  bool has_failed() const;

  // All places are in the scene.
  QRectF card() const { return own_card().translated(pos()); }
  QPointF place_of(Port::Side side, const std::string& port) const;
  const Port* port_at(QPointF place) const;
  // Null if it has none.
  const Port* nearest_input(QPointF place) const;
  bool has_badge_at(QPointF place) const;

  // Is told while the node is being moved.
  std::function<void()> moved;

  QRectF boundingRect() const override;
  void paint(QPainter* painter, const QStyleOptionGraphicsItem* option, QWidget* widget) override;

 protected:
  QVariant itemChange(GraphicsItemChange change, const QVariant& value) override;
  void hoverMoveEvent(QGraphicsSceneHoverEvent* event) override;

 private:
  QRectF own_card() const { return {0, 0, kWidth, height_}; }
  void add_ports(Port::Side side, const std::vector<model::Port>& ports);
  void paint_head(QPainter& painter) const;
  void paint_ports(QPainter& painter, bool hovered) const;
  void paint_badge(QPainter& painter) const;

  std::string name_;
  const model::Descriptor* type_;
  QString subtitle_;
  QString description_;
  std::vector<Port> ports_;
  double height_ = kHeadHeight;
  Status status_;
};

}  // namespace millrace::designer
