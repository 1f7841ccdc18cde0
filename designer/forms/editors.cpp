#include "designer/forms/editors.hpp"

#include <QHeaderView>
#include <QKeyEvent>
#include <QRegularExpression>
#include <QStandardItemModel>
#include <QTextBlock>
#include <QTreeView>

#include "designer/core/text.hpp"
#include "designer/look/icons.hpp"
#include "designer/look/theme.hpp"

namespace millrace::designer {
namespace {

// The word or the variable that `before` ends with.
QString word_at_end(const QString& before) {
  static const QRegularExpression word(R"((\$\{?[\w.]*|\w*)$)", QRegularExpression::UseUnicodePropertiesOption);
  return word.match(before).captured();
}

}  // namespace

bool is_history_key(const QEvent* event) {
  const auto* const key = event->type() == QEvent::ShortcutOverride ? static_cast<const QKeyEvent*>(event) : nullptr;
  return key != nullptr && (key->matches(QKeySequence::Undo) || key->matches(QKeySequence::Redo));
}

bool is_completion_key(const QKeyEvent* event) {
  return event->key() == Qt::Key_Space && event->modifiers() == Qt::ControlModifier;
}

SuggestionList::SuggestionList(QWidget* editor) : QCompleter(editor) {
  auto* const view = new QTreeView;
  view->setHeaderHidden(true);
  view->setRootIsDecorated(false);
  view->setUniformRowHeights(true);
  view->setSelectionBehavior(QAbstractItemView::SelectRows);
  view->setEditTriggers(QAbstractItemView::NoEditTriggers);
  view->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  setPopup(view);
  setWidget(editor);
  setCaseSensitivity(Qt::CaseInsensitive);
  setFilterMode(Qt::MatchContains);
  setMaxVisibleItems(14);
}

void SuggestionList::open(const Suggestions& suggestions, const QString& typed, QRect at) {
  constexpr int kGap = 24;
  constexpr int kWidestDetail = 400;
  auto* const rows = new QStandardItemModel(this);
  const QFontMetrics metrics = popup()->fontMetrics();
  int text_width = 0;
  int detail_width = 0;
  for (const Suggestion& suggestion : suggestions) {
    auto* const text = new QStandardItem(suggestion.text);
    auto* const detail = new QStandardItem(suggestion.detail);
    text->setSizeHint({0, metrics.height() + 6});
    detail->setForeground(theme().muted);
    detail->setToolTip(plain_tip(suggestion.detail));
    rows->appendRow({text, detail});
    text_width = std::max(text_width, metrics.horizontalAdvance(suggestion.text) + kGap);
    detail_width = std::max(detail_width, metrics.horizontalAdvance(suggestion.detail) + kGap);
  }
  setModel(rows);
  static_cast<QTreeView*>(popup())->setColumnWidth(0, text_width);
  at_ = at;
  at_.setWidth(std::max(at.width(), text_width + std::min(detail_width, kWidestDetail)));
  narrow(typed);
}

void SuggestionList::narrow(const QString& typed) {
  setCompletionPrefix(typed);
  complete(at_);
  if (typed.isEmpty()) return;
  const QModelIndex first = completionModel()->index(0, 0);
  QModelIndexList best;
  for (const Qt::MatchFlag how : {Qt::MatchFixedString, Qt::MatchStartsWith}) {
    if (best.isEmpty()) best = completionModel()->match(first, Qt::DisplayRole, typed, 1, how);
  }
  popup()->setCurrentIndex(best.value(0, first));
}

bool SuggestionList::is_open() const { return popup()->isVisible(); }

bool SuggestionList::takes(const QKeyEvent* event) const {
  const std::array keys = {Qt::Key_Return, Qt::Key_Enter, Qt::Key_Escape, Qt::Key_Tab, Qt::Key_Backtab};
  return is_open() && std::ranges::count(keys, event->key()) > 0;
}

LineEditor::LineEditor(Suggest completions, QWidget* parent) : QLineEdit(parent), completions_(std::move(completions)) {
  setMaxLength(INT32_MAX);
  connect(this, &QLineEdit::editingFinished, this, [this] {
    if (!isModified()) return;
    setModified(false);
    Q_EMIT committed();
  });
}

void LineEditor::offer(Suggest choices) {
  choices_ = std::move(choices);
  connect(addAction(icon(icons::kDown), TrailingPosition), &QAction::triggered, this, &LineEditor::drop_down);
}

void LineEditor::drop_down() {
  setFocus();
  selectAll();
  if (list_ == nullptr) {
    list_ = new SuggestionList(this);
    connect(list_, qOverload<const QString&>(&QCompleter::activated), this, &LineEditor::take);
  }
  completing_ = false;
  list_->open(choices_ ? choices_() : Suggestions(), {}, rect());
}

void LineEditor::show_text(const QString& text) {
  if ((isModified() && hasFocus()) || text == this->text()) return;
  setText(text);
  setCursorPosition(0);
}

void LineEditor::take(const QString& suggestion) {
  if (completing_) {
    cursorBackward(true, static_cast<int>(word_at_end(text().left(cursorPosition())).size()));
    return insert(suggestion);
  }
  setText(suggestion);
  Q_EMIT committed();
}

bool LineEditor::event(QEvent* event) { return (!is_history_key(event) || isModified()) && QLineEdit::event(event); }

void LineEditor::keyPressEvent(QKeyEvent* event) {
  const bool was_open = list_ != nullptr && list_->is_open();
  if (was_open && list_->takes(event)) return event->ignore();
  if (choices_ && !was_open && (event->key() == Qt::Key_Down || event->key() == Qt::Key_F4)) return drop_down();
  const QString before = text();
  const int cursor = cursorPosition();
  const bool asks = is_completion_key(event);
  if (!asks) QLineEdit::keyPressEvent(event);
  if (!asks && (text() == before || !(was_open || choices_))) return;

  if (!was_open) {
    const int after = asks ? cursor : cursorPosition();
    drop_down();
    setCursorPosition(after);
  }
  completing_ |= asks;
  const QString typed = completing_ ? word_at_end(text().left(cursorPosition())) : text();
  if (asks) return list_->open(completions_(), typed, rect());
  list_->narrow(typed);
}

void LineEditor::mousePressEvent(QMouseEvent* event) {
  QLineEdit::mousePressEvent(event);
  if (choices_ && event->button() == Qt::LeftButton && !isModified()) drop_down();
}

AreaEditor::AreaEditor(Suggest completions) : completions_(std::move(completions)), list_(new SuggestionList(this)) {
  constexpr int kLines = 3;
  setObjectName("area");
  setTabChangesFocus(true);
  document()->setDocumentMargin(1);
  setFixedHeight(kLines * fontMetrics().lineSpacing() + 14);
  connect(list_, qOverload<const QString&>(&QCompleter::activated), this, [this](const QString& suggestion) {
    QTextCursor cursor = textCursor();
    cursor.setPosition(cursor.position() - static_cast<int>(typed().size()), QTextCursor::KeepAnchor);
    cursor.insertText(suggestion);
  });
}

// toPlainText would turn a no-break space into a space.
QString AreaEditor::text() const {
  return document()->toRawText().replace(QChar::ParagraphSeparator, '\n').replace(QChar::LineSeparator, '\n');
}

void AreaEditor::show_text(const QString& text) {
  if (!(document()->isModified() && hasFocus()) && text != this->text()) setPlainText(text);
}

QString AreaEditor::typed() const {
  return word_at_end(textCursor().block().text().left(textCursor().positionInBlock()));
}

void AreaEditor::commit() {
  if (!document()->isModified()) return;
  document()->setModified(false);
  Q_EMIT committed();
}

bool AreaEditor::event(QEvent* event) {
  return (!is_history_key(event) || document()->isModified()) && QPlainTextEdit::event(event);
}

void AreaEditor::keyPressEvent(QKeyEvent* event) {
  if (list_->takes(event)) return event->ignore();
  if (is_completion_key(event)) return list_->open(completions_(), typed(), cursorRect());
  if (event->key() == Qt::Key_Return && event->modifiers() == Qt::ControlModifier) return commit();
  QPlainTextEdit::keyPressEvent(event);
  if (list_->is_open()) list_->narrow(typed());
}

void AreaEditor::focusOutEvent(QFocusEvent* event) {
  QPlainTextEdit::focusOutEvent(event);
  if (event->reason() != Qt::PopupFocusReason) commit();
}

}  // namespace millrace::designer
