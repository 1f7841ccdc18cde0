#include "designer/panels/rows_view.hpp"

#include <QClipboard>
#include <QDateTime>
#include <QGuiApplication>
#include <QHeaderView>
#include <QKeyEvent>
#include <QPainter>
#include <cmath>
#include <map>

#include "designer/core/text.hpp"
#include "designer/look/theme.hpp"
#include "designer/look/widgets.hpp"

namespace millrace::designer {
namespace {

constexpr std::size_t kBars = 14;
constexpr qsizetype kLongestShown = 500;

double magnitude_of(Type type, const QString& text) {
  if (is_number(type)) return text.toDouble();
  const QTime time = QTime::fromString(text.mid(11, 8), Qt::ISODate);
  return static_cast<double>(QDate::fromString(text.left(10), Qt::ISODate).toJulianDay()) +
         time.msecsSinceStartOfDay() / 864e5;
}

}  // namespace

ColumnProfile ColumnProfile::of(Type type, const QJsonArray& rows, int column) {
  ColumnProfile profile;
  std::map<QString, int> counts;
  for (const QJsonValue row : rows) {
    if (const QJsonValue cell = row[column]; cell.isNull()) {
      profile.null_share += 1 / static_cast<double>(rows.size());
    } else {
      ++counts[cell.toString()];
    }
  }
  std::multimap<double, std::pair<QString, int>> ordered;
  for (const auto& [text, count] : counts) {
    const double place = is_number(type) || is_temporal(type) ? magnitude_of(type, text) : -count;
    if (std::isfinite(place)) ordered.insert({place, {text.left(kLongestShown), count}});
  }
  if (ordered.empty()) return profile;
  const auto& [least, first] = *ordered.begin();
  const auto& [greatest, last] = *ordered.rbegin();
  if (!is_number(type) && !is_temporal(type)) {
    for (auto each = ordered.begin(); each != ordered.end() && profile.bars.size() < kBars; ++each)
      profile.bars.push_back(each->second.second);
    profile.summary = QString("%1 different. The commonest: %2").arg(grouped(std::ssize(counts)), first.first);
    return profile;
  }
  profile.bars.resize(kBars);
  for (const auto& [place, value] : ordered) {
    const double share = greatest > least ? (place / 2 - least / 2) / (greatest / 2 - least / 2) : 0;
    profile.bars[std::min(static_cast<std::size_t>(share * kBars), kBars - 1)] += value.second;
  }
  profile.summary = QString("From %1 to %2").arg(first.first, last.first);
  return profile;
}

class RowsView::Model : public QAbstractTableModel {
 public:
  using QAbstractTableModel::QAbstractTableModel;

  void show(Schema schema, QJsonArray rows, Conflicts conflicts) {
    beginResetModel();
    schema_ = std::move(schema);
    rows_ = std::move(rows);
    conflicts_ = std::move(conflicts);
    profiles_.clear();
    endResetModel();
  }

  const Field& field(int column) const { return schema_[static_cast<std::size_t>(column)]; }

  const ColumnProfile& profile(int column) const {
    if (!profiles_.contains(column)) profiles_[column] = ColumnProfile::of(field(column).type, rows_, column);
    return profiles_[column];
  }

  int rowCount(const QModelIndex& /*parent*/) const override { return static_cast<int>(rows_.size()); }
  int columnCount(const QModelIndex& /*parent*/) const override { return static_cast<int>(schema_.size()); }

  QVariant headerData(int section, Qt::Orientation orientation, int role) const override {
    if (orientation == Qt::Vertical) return QAbstractTableModel::headerData(section, orientation, role);
    if (role == Qt::DisplayRole) return qt(field(section).name);
    return role == Qt::ToolTipRole ? plain_tip(qt(field(section).name) + '\n' + profile(section).summary) : QVariant();
  }

  QVariant data(const QModelIndex& cell, int role) const override {
    const QJsonValue value = rows_.at(cell.row())[cell.column()];
    switch (role) {
      case Qt::DisplayRole:
        return value.isNull() ? "null" : value.toString().left(kLongestShown).replace('\n', u'↵');
      case Qt::EditRole:
        return value.toString();
      case Qt::ToolTipRole:
        return plain_tip(value.toString().left(4 * kLongestShown));
      case Qt::ForegroundRole:
        return value.isNull() ? mix(theme().base, theme().muted, 0.6F) : theme().text;
      case Qt::BackgroundRole:
        return conflicts_.contains({cell.row(), cell.column()}) ? theme().conflict() : QVariant();
      case Qt::TextAlignmentRole:
        return static_cast<int>(Qt::AlignVCenter |
                                (is_number(field(cell.column()).type) ? Qt::AlignRight : Qt::AlignLeft));
      default:
        return {};
    }
  }

 private:
  Schema schema_;
  QJsonArray rows_;
  Conflicts conflicts_;
  mutable std::map<int, ColumnProfile> profiles_;
};

class RowsView::Header : public QHeaderView {
 public:
  explicit Header(const Model& rows) : QHeaderView(Qt::Horizontal), rows_(rows) {}

  QSize sizeHint() const override { return {0, 2 * fontMetrics().height() + kBarHeight + 10}; }

  QString facts_of(int column) const {
    const double nulls = 100 * rows_.profile(column).null_share;
    const QString share = nulls > 0 && nulls < 1 ? "<1" : QString::number(static_cast<int>(nulls + 1e-6));
    return qt(type_name(rows_.field(column).type)) + (nulls > 0 ? " · " + share + "% null" : "");
  }

 protected:
  void paintSection(QPainter* painter, const QRect& area, int column) const override {
    const Theme& look = theme();
    painter->fillRect(area, look.base);
    painter->fillRect(QRect(area.topRight(), area.bottomRight()), mix(look.base, look.border, 0.5F));
    painter->fillRect(QRect(area.bottomLeft(), area.bottomRight()), look.border);
    QRect line(area.left() + 5, area.top() + 3, area.width() - 10, fontMetrics().height());
    const auto write = [&](const QString& text, const QFont& font, const QColor& color) {
      painter->setFont(font);
      painter->setPen(color);
      painter->drawText(line, Qt::AlignVCenter | Qt::TextSingleLine,
                        QFontMetrics(font).elidedText(text, Qt::ElideRight, line.width()));
      line.translate(0, line.height());
    };
    write(qt(rows_.field(column).name), font_of(1, true), look.text);
    write(facts_of(column), font_of(0.85), look.muted);

    const std::vector<int>& bars = rows_.profile(column).bars;
    const int pitch = std::min(line.width(), 112) / static_cast<int>(kBars);
    for (std::size_t i = 0; i < bars.size(); ++i) {
      const int tall = bars[i] == 0 ? 1 : std::max(2, kBarHeight * bars[i] / std::ranges::max(bars));
      painter->fillRect(line.left() + static_cast<int>(i) * pitch, area.bottom() - 3 - tall, pitch - 1, tall,
                        bars[i] == 0 ? look.border : mix(look.base, look.accent, 0.65F));
    }
  }

 private:
  static constexpr int kBarHeight = 16;

  const Model& rows_;
};

RowsView::RowsView() : model_(new Model(this)) {
  setHorizontalHeader(new Header(*model_));
  setModel(model_);
  give_plain_look(this);
  verticalHeader()->show();
  setCornerButtonEnabled(false);
  setEditTriggers(NoEditTriggers);
  setAccessibleName("Rows");
}

void RowsView::show_rows(Schema schema, QJsonArray rows, Conflicts conflicts) {
  constexpr int kMeasuredRows = 30;
  constexpr int kMeasuredColumns = 60;
  constexpr int kWidest = 420;
  model_->show(std::move(schema), std::move(rows), std::move(conflicts));
  for (int column = 0; column < std::min(model_->columnCount({}), kMeasuredColumns); ++column) {
    int width = std::max(
        {70, QFontMetrics(font_of(1, true)).horizontalAdvance(qt(model_->field(column).name)),
         QFontMetrics(font_of(0.85)).horizontalAdvance(static_cast<Header*>(horizontalHeader())->facts_of(column))});
    for (int row = 0; row < std::min(model_->rowCount({}), kMeasuredRows); ++row)
      width = std::max(width, fontMetrics().horizontalAdvance(model_->index(row, column).data().toString()));
    setColumnWidth(column, std::min(width + 14, column + 1 < model_->columnCount({}) ? kWidest : 2 * kWidest));
  }
}

const ColumnProfile& RowsView::profile(int column) const { return model_->profile(column); }

void RowsView::keyPressEvent(QKeyEvent* event) {
  if (!event->matches(QKeySequence::Copy)) return QTableView::keyPressEvent(event);
  QGuiApplication::clipboard()->setText(currentIndex().data(Qt::EditRole).toString());
}

}  // namespace millrace::designer
