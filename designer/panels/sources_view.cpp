#include "designer/panels/sources_view.hpp"

#include <QHeaderView>
#include <QJsonArray>
#include <QPainter>
#include <QStyledItemDelegate>

#include "base/names.hpp"
#include "designer/core/text.hpp"
#include "designer/look/theme.hpp"

namespace millrace::designer {
namespace {

constexpr int kRulesRole = Qt::AccessibleDescriptionRole;
constexpr int kConflictRole = Qt::UserRole;
constexpr qsizetype kLongestSource = 200;
constexpr int kWidest = 300;

// Colours are chosen while painting, so that they follow the theme.
class RuleDelegate : public QStyledItemDelegate {
 public:
  using QStyledItemDelegate::QStyledItemDelegate;

  QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& cell) const override {
    return QStyledItemDelegate::sizeHint(option, cell) + QSize(badge_width(cell) + 6, 0);
  }

  void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& cell) const override {
    painter->save();
    if (cell.data(kConflictRole).toBool()) painter->fillRect(option.rect, theme().conflict());
    QStyleOptionViewItem text = option;
    text.rect.adjust(0, 0, -badge_width(cell), 0);
    if (!cell.data(Qt::ToolTipRole).isValid())
      text.palette.setColor(QPalette::Text, mix(theme().base, theme().muted, 0.6F));
    QStyledItemDelegate::paint(painter, text, cell);
    if (badge_width(cell) > 0) {
      const QRect badge(text.rect.right(), option.rect.top() + 3, badge_width(cell) - 3, option.rect.height() - 6);
      painter->setRenderHint(QPainter::Antialiasing);
      painter->setPen(Qt::NoPen);
      painter->setBrush(theme().accent);
      painter->drawRoundedRect(badge, 4, 4);
      painter->setPen(theme().base);
      painter->setFont(font_of(0.8, true));
      painter->drawText(badge, Qt::AlignCenter, cell.data(kRulesRole).toString());
    }
    painter->restore();
  }

 private:
  static int badge_width(const QModelIndex& cell) {
    const QString rules = cell.data(kRulesRole).toString();
    return rules.isEmpty() ? 0 : QFontMetrics(font_of(0.8, true)).horizontalAdvance(rules) + 13;
  }
};

QTableWidgetItem* item_for(const QJsonValue& value) {
  auto* const item =
      new QTableWidgetItem(value.isNull() ? "null" : value.toString().left(kLongestSource).replace('\n', u'↵'));
  if (!value.isNull()) item->setToolTip(plain_tip(value.toString().left(10 * kLongestSource)));
  return item;
}

}  // namespace

SourcesView::SourcesView() : summary_(label({}, "muted")), table_(new QTableWidget) {
  give_plain_look(table_);
  table_->setAccessibleName("Source rows");
  table_->verticalHeader()->show();
  table_->setCornerButtonEnabled(false);
  table_->setEditTriggers(QAbstractItemView::NoEditTriggers);
  table_->setSelectionMode(QAbstractItemView::NoSelection);
  table_->setItemDelegate(new RuleDelegate(table_));
  table_->horizontalHeader()->setMaximumSectionSize(kWidest);
  summary_->setMargin(5);
  summary_->setWordWrap(false);
  summary_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  setLayout(column_of({summary_, table_}));
}

void SourcesView::show_group(const QStringList& columns, const QJsonObject& group) {
  const QJsonArray sources = group["sources"].toArray();
  table_->setRowCount(0);
  table_->setColumnCount(static_cast<int>(columns.size()));
  table_->setHorizontalHeaderLabels(columns);
  table_->setRowCount(static_cast<int>(sources.size()));
  QStringList numbers;
  for (int row = 0; row < table_->rowCount(); ++row) {
    numbers << QString::number(sources[row]["row"].toInteger());
    const QJsonArray cells = sources[row]["cells"].toArray();
    for (int column = 0; column < table_->columnCount(); ++column)
      table_->setItem(row, column, item_for(cells[column]));
  }
  table_->setVerticalHeaderLabels(numbers);

  QStringList conflicts;
  for (const QJsonArray picks = group["picks"].toArray(); const QJsonValue pick : picks) {
    const int column = pick["input"].toInt(-1);
    if (pick["candidates"].toInteger() > 1) conflicts << pick["column"].toString();
    for (int row = 0; row < table_->rowCount() && column >= 0; ++row) {
      QTableWidgetItem* const item = table_->item(row, column);
      item->setData(kConflictRole, pick["candidates"].toInteger() > 1);
      if (sources[row]["row"] != pick["source_row"]) continue;
      const QString earlier = item->data(kRulesRole).toString();
      item->setData(kRulesRole, (earlier.isEmpty() ? "" : earlier + ", ") + pick["function"].toString());
    }
  }
  table_->resizeColumnsToContents();

  const qint64 count = group["source_count"].toInteger();
  QString summary = qt(counted(static_cast<std::size_t>(count), "source row"));
  if (count > sources.size()) summary += QString(", %1 shown").arg(sources.size());
  summary += conflicts.isEmpty() ? ". No conflict." : ". They disagree on " + conflicts.join(", ") + ".";
  summary_->setText(group.isEmpty() ? "" : summary);
}

}  // namespace millrace::designer
