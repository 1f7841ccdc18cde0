// A note on the canvas, which is written in place.
#pragma once

#include <QGraphicsTextItem>
#include <functional>

namespace millrace::designer {

class NoteItem : public QGraphicsTextItem {
 public:
  // `written` is told when the writing has ended.
  explicit NoteItem(std::function<void()> written);

  void write();
  void paint(QPainter* painter, const QStyleOptionGraphicsItem* option, QWidget* widget) override;

 protected:
  void mouseDoubleClickEvent(QGraphicsSceneMouseEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void focusOutEvent(QFocusEvent* event) override;

 private:
  std::function<void()> written_;
};

}  // namespace millrace::designer
