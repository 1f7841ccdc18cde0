// The view of a diagram, and what the mouse and the keys do in it.
#pragma once

#include <QGraphicsView>

#include "designer/canvas/commands.hpp"

namespace millrace::designer {

class Canvas : public QGraphicsView {
  Q_OBJECT

 public:
  explicit Canvas(Workspace& workspace);

  Diagram& diagram() { return diagram_; }
  Commands& commands() { return commands_; }

  // After what is selected.
  void add_node(const std::string& type);
  // Opens a palette where the mouse is.
  void offer_nodes(const QString& typed);
  void add_note();
  void paste();
  void zoom(double factor);
  void fit();
  void reveal_selection();

 Q_SIGNALS:
  void form_wanted();
  void problem_chosen(const Problem& problem);
  void job_dropped(const QString& path);

 protected:
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void contextMenuEvent(QContextMenuEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void dragEnterEvent(QDragEnterEvent* event) override;
  void dragMoveEvent(QDragMoveEvent* event) override;
  void dropEvent(QDropEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void drawForeground(QPainter* painter, const QRectF& area) override;

 private:
  // A link that is being drawn.
  struct Drawing {
    Link link;
    bool is_trigger;
    QPointF from;
    QPointF to;
  };

  void end_drawing(Drawing drawing);
  void offer_triggers(const Link& link);
  void offer_nodes(const QString& typed, std::optional<Point> place, const std::optional<Link>& within);
  void step(QPointF direction, bool moves);
  // In the scene. Null if it is not over the canvas.
  std::optional<QPointF> mouse_place() const;

  Workspace& workspace_;
  Diagram diagram_;
  Commands commands_;
  std::optional<Drawing> drawing_;
  std::optional<QPoint> panning_from_;
  bool has_been_used_ = false;  // Until then it fits its size.
};

}  // namespace millrace::designer
