#include "designer/canvas/note_item.hpp"

#include <QKeyEvent>
#include <QPainter>
#include <QStyleOptionGraphicsItem>
#include <QTextCursor>
#include <QTextDocument>

#include "designer/look/theme.hpp"

namespace millrace::designer {

NoteItem::NoteItem(std::function<void()> written) : written_(std::move(written)) {
  setFlags(ItemIsSelectable | ItemIsMovable);
  setZValue(-2);
  QFont font = font_of(1);
  font.setPixelSize(12);
  setFont(font);
  document()->setDocumentMargin(9);
  setTextWidth(230);
}

void NoteItem::write() {
  setTextInteractionFlags(Qt::TextEditorInteraction);
  setFocus();
  QTextCursor cursor = textCursor();
  cursor.select(QTextCursor::Document);
  setTextCursor(cursor);
}

void NoteItem::paint(QPainter* painter, const QStyleOptionGraphicsItem* option, QWidget* widget) {
  const QColor paper(0xF5, 0xC8, 0x42);
  painter->setPen(QPen(isSelected() ? theme().accent : mix(theme().base, paper, 0.55F), 1));
  painter->setBrush(mix(theme().base, paper, 0.18F));
  painter->drawRoundedRect(boundingRect().adjusted(1, 1, -1, -1), 4, 4);
  if (defaultTextColor() != theme().text) setDefaultTextColor(theme().text);
  QStyleOptionGraphicsItem unmarked = *option;
  unmarked.state &= ~(QStyle::State_Selected | QStyle::State_HasFocus);
  QGraphicsTextItem::paint(painter, &unmarked, widget);
}

void NoteItem::mouseDoubleClickEvent(QGraphicsSceneMouseEvent* event) {
  if (hasFocus()) return QGraphicsTextItem::mouseDoubleClickEvent(event);
  write();
}

void NoteItem::keyPressEvent(QKeyEvent* event) {
  if (event->key() == Qt::Key_Escape) return clearFocus();
  QGraphicsTextItem::keyPressEvent(event);
}

void NoteItem::focusOutEvent(QFocusEvent* event) {
  QGraphicsTextItem::focusOutEvent(event);
  if (event->reason() == Qt::PopupFocusReason) return;
  setTextInteractionFlags(Qt::NoTextInteraction);
  setTextCursor(QTextCursor(document()));
  written_();
}

}  // namespace millrace::designer
