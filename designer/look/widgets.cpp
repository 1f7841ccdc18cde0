#include "designer/look/widgets.hpp"

#include <QHeaderView>
#include <QPainter>
#include <QStyle>

#include "designer/core/text.hpp"
#include "designer/look/icons.hpp"
#include "designer/look/theme.hpp"

namespace millrace::designer {
namespace {

QBoxLayout* box(QBoxLayout::Direction direction, std::initializer_list<QWidget*> widgets, int margin, int spacing) {
  auto* const layout = new QBoxLayout(direction);
  layout->setContentsMargins(margin, margin, margin, margin);
  layout->setSpacing(spacing);
  for (QWidget* widget : widgets) {
    if (widget != nullptr) {
      layout->addWidget(widget);
    } else {
      layout->addStretch(1);
    }
  }
  return layout;
}

}  // namespace

QLabel* label(const QString& text, const char* look) {
  auto* const made = new QLabel;
  made->setTextFormat(Qt::PlainText);
  made->setText(text);
  made->setWordWrap(true);
  made->setObjectName(look);
  return made;
}

QLabel* heading(const QString& text, double scale) {
  QLabel* const made = label(text);
  made->setFont(font_of(scale, true));
  made->setWordWrap(false);
  return made;
}

void set_look(QWidget* widget, const char* look) {
  if (widget->objectName() == look) return;
  widget->setObjectName(look);
  widget->style()->unpolish(widget);
  widget->style()->polish(widget);
}

QToolButton* button(const QString& title, std::string_view icon_path, const std::function<void()>& action) {
  auto* const made = new QToolButton;
  made->setText(title);
  if (!icon_path.empty()) {
    made->setIcon(icon(icon_path));
    made->setToolTip(title);
  }
  if (action) QObject::connect(made, &QToolButton::clicked, action);
  return made;
}

QBoxLayout* row_of(std::initializer_list<QWidget*> widgets, int margin, int spacing) {
  return box(QBoxLayout::LeftToRight, widgets, margin, spacing);
}

QBoxLayout* column_of(std::initializer_list<QWidget*> widgets, int margin, int spacing) {
  return box(QBoxLayout::TopToBottom, widgets, margin, spacing);
}

void give_plain_look(QTableView* table) {
  table->setFrameShape(QFrame::NoFrame);
  table->setWordWrap(false);
  table->setTabKeyNavigation(false);
  table->setHorizontalScrollMode(QAbstractItemView::ScrollPerPixel);
  table->verticalHeader()->hide();
  table->verticalHeader()->setMinimumSectionSize(0);
  table->verticalHeader()->setDefaultSectionSize(table->fontMetrics().height() + 9);
  table->horizontalHeader()->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
  table->horizontalHeader()->setHighlightSections(false);
}

TextTable::TextTable(const QStringList& titles, QString hint)
    : QTableWidget(0, static_cast<int>(titles.size())), hint_(std::move(hint)) {
  give_plain_look(this);
  setHorizontalHeaderLabels(titles);
  setEditTriggers(NoEditTriggers);
  setSelectionBehavior(SelectRows);
  setSelectionMode(SingleSelection);
  setShowGrid(false);
  horizontalHeader()->setStretchLastSection(true);
}

void TextTable::set_rows(const std::vector<QStringList>& rows) {
  constexpr int kPadding = 14;
  constexpr int kWidest = 260;
  setRowCount(static_cast<int>(rows.size()));
  for (int row = 0; row < rowCount(); ++row) {
    for (int column = 0; column < columnCount(); ++column) {
      const QString text = rows[static_cast<std::size_t>(row)].value(column);
      auto* const cell = new QTableWidgetItem(text.section('\n', 0, 0));
      cell->setToolTip(plain_tip(text));
      setItem(row, column, cell);
    }
  }
  for (int column = 0; column + 1 < columnCount(); ++column) {
    const int title = fontMetrics().horizontalAdvance(horizontalHeaderItem(column)->text());
    setColumnWidth(column, std::min(std::max(sizeHintForColumn(column), title) + kPadding, kWidest));
  }
}

void TextTable::paintEvent(QPaintEvent* event) {
  QTableWidget::paintEvent(event);
  if (rowCount() > 0) return;
  QPainter painter(viewport());
  painter.setPen(theme().muted);
  painter.drawText(viewport()->rect(), Qt::AlignCenter | Qt::TextWordWrap, hint_);
}

Banner::Banner()
    : text_(label({})), offer_(button({}, {}, [this] {
        hide();
        std::exchange(action_, {})();
      })) {
  setObjectName("banner");
  offer_->setFont(font_of(1, true));
  QBoxLayout* const row = row_of({text_, offer_, button("Close", icons::kClose, [this] { hide(); })});
  row->setContentsMargins(12, 3, 6, 3);
  row->setStretch(0, 1);
  setLayout(row);
  setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);
  hide();
}

void Banner::tell(const QString& text, const QString& offer, std::function<void()> action) {
  text_->setText(text);
  offer_->setText(offer);
  offer_->setVisible(!offer.isEmpty());
  action_ = std::move(action);
  show();
}

}  // namespace millrace::designer
