#include "designer/forms/grid.hpp"

#include <QHeaderView>
#include <QKeyEvent>
#include <QPainter>
#include <QStyledItemDelegate>

#include "designer/core/text.hpp"
#include "designer/forms/editors.hpp"
#include "designer/look/icons.hpp"
#include "designer/look/theme.hpp"
#include "designer/look/widgets.hpp"

namespace millrace::designer {
namespace {

constexpr int kArrowWidth = 14;
constexpr int kMostShownRows = 14;

}  // namespace

class Grid::Model : public QAbstractTableModel {
 public:
  explicit Model(Grid& grid) : QAbstractTableModel(&grid), grid_(grid) {}

  // Without a reset where it can, as that would close an editor and lose the current cell.
  void show(Parameters columns, TableRows rows) {
    if (names_of(columns) != names_of(grid_.columns_)) {
      beginResetModel();
      grid_.columns_ = std::move(columns);
      row_count_ = 0;
      endResetModel();
    }
    grid_.rows_ = std::move(rows);
    if (const int count = static_cast<int>(grid_.rows_.size()) + (grid_.read_only_ ? 0 : 1); count > row_count_) {
      beginInsertRows({}, row_count_, count - 1);
      row_count_ = count;
      endInsertRows();
    } else if (count < row_count_) {
      beginRemoveRows({}, count, row_count_ - 1);
      row_count_ = count;
      endRemoveRows();
    }
    grid_.view_->viewport()->update();
  }

  int rowCount(const QModelIndex& /*parent*/) const override { return row_count_; }
  int columnCount(const QModelIndex& /*parent*/) const override { return static_cast<int>(grid_.columns_.size()); }

  QVariant headerData(int section, Qt::Orientation orientation, int role) const override {
    if (orientation == Qt::Vertical) return {};
    if (role == Qt::DisplayRole) return qt(grid_.column(section).title);
    return role == Qt::ToolTipRole ? plain_tip(qt(grid_.column(section).help)) : QVariant();
  }

  Qt::ItemFlags flags(const QModelIndex& cell) const override {
    const Qt::ItemFlags usual = Qt::ItemIsEnabled | Qt::ItemIsSelectable;
    if (!grid_.is_enabled(cell)) return usual;
    return usual | (grid_.column(cell.column()).kind == Kind::kFlag ? Qt::ItemIsUserCheckable : Qt::ItemIsEditable);
  }

  QVariant data(const QModelIndex& cell, int role) const override {
    const Parameter& column = grid_.column(cell.column());
    const Yaml& row = grid_.row(cell.row());
    const bool is_blank = cell.row() >= std::ssize(grid_.rows_);
    const QString text = is_blank ? "" : qt(text_in(row, column));
    const bool is_flag = column.kind == Kind::kFlag;
    switch (role) {
      case Qt::EditRole:
        return text;
      case Qt::DisplayRole:
        if (is_flag || column.kind == Kind::kSecret) return is_flag || text.isEmpty() ? "" : "••••";
        return text.isEmpty() ? hint(cell, is_blank) : text;
      case Qt::ToolTipRole:
        return is_flag || column.kind == Kind::kSecret ? "" : plain_tip(text);
      case Qt::CheckStateRole:
        return is_flag && !is_blank ? QVariant(text == "true" ? Qt::Checked : Qt::Unchecked) : QVariant();
      case Qt::ForegroundRole:
        return row.find(column.name) != nullptr ? theme().text : theme().muted;
      case Qt::BackgroundRole:
        if (grid_.wrong_.contains(cell)) return mix(theme().base, theme().error, 0.2F);
        return is_blank || grid_.is_enabled(cell) ? QVariant() : theme().window;
      default:
        return {};
    }
  }

  bool setData(const QModelIndex& cell, const QVariant& value, int role) override {
    const Parameter& column = grid_.column(cell.column());
    if (value == data(cell, role)) return false;
    const std::string text = role == Qt::EditRole ? utf8(value.toString()) : value == Qt::Checked ? "true" : "false";
    // A column's name may have a comma in it.
    const bool is_name = std::ranges::contains(
        grid_.slot().scope().choices(column, grid_.columns_, grid_.row(cell.row())), qt(text), &Suggestion::text);
    grid_.set_cell(cell, text == text_in({}, column) ? Yaml()
                         : is_name                   ? model::scalar(text)
                                                     : value_from(text, column));
    return true;
  }

 private:
  // A name that is not given is the input's.
  QString hint(const QModelIndex& cell, bool is_blank) const {
    const bool is_name = grid_.column(cell.column()).names_columns;
    if (!is_blank) return is_name ? qt(at(grid_.row(cell.row()), "input").text) : "";
    const auto first = std::ranges::find_if(grid_.columns_,
                                            [](const Parameter& each) { return each.required || !each.names_columns; });
    return first - grid_.columns_.begin() == cell.column() ? "Add…" : "";
  }

  Grid& grid_;
  int row_count_ = 0;
};

class Grid::Delegate : public QStyledItemDelegate {
 public:
  explicit Delegate(Grid& grid) : QStyledItemDelegate(&grid), grid_(grid) {}

  QWidget* createEditor(QWidget* parent, const QStyleOptionViewItem& /*option*/,
                        const QModelIndex& cell) const override {
    const Scope scope = grid_.slot().scope();
    const Parameter& column = grid_.column(cell.column());
    auto* const editor = new LineEditor([scope, kind = column.kind] { return scope.completions(kind); }, parent);
    if (Scope::has_choices(column))
      editor->offer([scope, column, all = grid_.columns_, row = grid_.row(cell.row())] {
        return scope.choices(column, all, row);
      });
    auto* const self = const_cast<Delegate*>(this);
    connect(editor, &LineEditor::committed, self, [self, editor] {
      Q_EMIT self->commitData(editor);
      Q_EMIT self->closeEditor(editor);
    });
    return editor;
  }

  void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& cell) const override {
    QStyleOptionViewItem own = option;
    own.state.setFlag(QStyle::State_Selected, grid_.view_->hasFocus() && cell == grid_.view_->currentIndex());
    own.state &= ~QStyle::State_HasFocus;
    QStyledItemDelegate::paint(painter, own, cell);
    if (!Scope::has_choices(grid_.column(cell.column())) || !grid_.is_enabled(cell)) return;
    const QRectF arrow(option.rect.right() - kArrowWidth, option.rect.center().y() - 6, kArrowWidth, kArrowWidth);
    draw_icon(*painter, arrow, icons::kDown, theme().muted);
  }

 protected:
  // While its list is open, an editor keeps the keys and the cell.
  bool eventFilter(QObject* editor, QEvent* event) override {
    const auto* const list = static_cast<SuggestionList*>(editor->findChild<QCompleter*>());
    return (list == nullptr || !list->is_open()) && QStyledItemDelegate::eventFilter(editor, event);
  }

 private:
  Grid& grid_;
};

class Grid::View : public QTableView {
 public:
  explicit View(Grid& grid) : grid_(grid) { connect(this, &QTableView::clicked, this, &View::open); }

 protected:
  void keyPressEvent(QKeyEvent* event) override {
    const int key = event->key();
    const bool with_control = event->modifiers() == Qt::ControlModifier;
    if (state() == EditingState) return QTableView::keyPressEvent(event);
    if (key == Qt::Key_Return || key == Qt::Key_Enter) return open(currentIndex());
    if (with_control && key == Qt::Key_Delete) return grid_.remove_row();
    if (with_control && (key == Qt::Key_Up || key == Qt::Key_Down)) return grid_.move_row(key == Qt::Key_Up ? -1 : 1);
    if (key == Qt::Key_Delete && grid_.is_enabled(currentIndex())) return grid_.set_cell(currentIndex(), {});
    QTableView::keyPressEvent(event);
  }

  void resizeEvent(QResizeEvent* event) override {
    QTableView::resizeEvent(event);
    grid_.fit_columns();
  }

 private:
  void open(const QModelIndex& cell) {
    if (!cell.flags().testFlag(Qt::ItemIsEditable)) return;
    if (state() != EditingState) edit(cell);
    auto* const editor = qobject_cast<LineEditor*>(indexWidget(cell));
    if (editor != nullptr && Scope::has_choices(grid_.column(cell.column()))) editor->drop_down();
  }

  Grid& grid_;
};

Grid::Grid(const Slot& slot)
    : Control(slot), model_(new Model(*this)), view_(new View(*this)), row_tools_(new QWidget) {
  give_plain_look(view_);
  view_->setObjectName("grid");
  view_->setAccessibleName(qt(slot.parameter.title));
  view_->setModel(model_);
  view_->setItemDelegate(new Delegate(*this));
  view_->setSelectionMode(QAbstractItemView::NoSelection);
  view_->setEditTriggers(QAbstractItemView::AnyKeyPressed | QAbstractItemView::EditKeyPressed);
  view_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  view_->horizontalHeader()->setFont(font_of(0.9));
  view_->horizontalHeader()->setStretchLastSection(true);
  row_tools_->setLayout(row_of({button("Move the row up (Ctrl+Up)", icons::kUp, [this] { move_row(-1); }),
                                button("Move the row down (Ctrl+Down)", icons::kDown, [this] { move_row(1); }),
                                button("Remove the row (Ctrl+Delete)", icons::kRemove, [this] { remove_row(); })},
                               0, 0));
  for (QWidget* tool : row_tools_->findChildren<QToolButton*>()) tool->setFocusPolicy(Qt::NoFocus);
  tools_ = row_of({row_tools_, nullptr});
  QBoxLayout* const all = column_of({view_});
  all->addLayout(tools_);
  setLayout(all);
  setFocusProxy(view_);
}

void Grid::set_read_only(bool read_only) { read_only_ = read_only; }

void Grid::refresh() {
  static_cast<Model*>(model_)->show(read_columns(), read_rows());
  row_tools_->setVisible(!read_only_ && !rows_.empty());
  view_->horizontalHeader()->setVisible(columns_.size() > 1);
  const int header = columns_.size() > 1 ? view_->horizontalHeader()->sizeHint().height() : 0;
  const int lines = std::clamp(model_->rowCount(), 1, kMostShownRows);
  view_->setFixedHeight(header + lines * view_->verticalHeader()->defaultSectionSize() + 2);
  fit_columns();
}

// Each column gets what it needs, and they share what is over or lacking.
void Grid::fit_columns() {
  constexpr int kPadding = 10;
  constexpr int kLeast = 56;
  constexpr std::size_t kMeasuredRows = 100;
  std::vector<int> widths;
  for (const Parameter& each : columns_) {
    int width = 0;
    for (const Yaml& sample : std::span(rows_).first(std::min(rows_.size(), kMeasuredRows))) {
      const bool as_input = each.names_columns && sample.find(each.name) == nullptr;
      width = std::max(
          width, fontMetrics().horizontalAdvance(qt(as_input ? at(sample, "input").text : text_in(sample, each))));
    }
    const int title = view_->horizontalHeader()->fontMetrics().horizontalAdvance(qt(each.title));
    width = each.kind == Kind::kFlag
                ? 0
                : std::min(width, view_->width() / 2) + (Scope::has_choices(each) ? kArrowWidth : 0);
    widths.push_back(std::max({width + kPadding, title + kPadding, kLeast}));
  }
  const int needed = std::reduce(widths.begin(), widths.end());
  const int room = view_->viewport()->width();
  const bool scrolls = needed > room * 3 / 2;
  view_->setHorizontalScrollBarPolicy(scrolls ? Qt::ScrollBarAsNeeded : Qt::ScrollBarAlwaysOff);
  for (std::size_t i = 0; i < widths.size(); ++i)
    view_->setColumnWidth(static_cast<int>(i), scrolls ? widths[i] : widths[i] * room / needed);
}

const Yaml& Grid::row(int index) const {
  static const Yaml blank;
  return index < std::ssize(rows_) ? rows_[static_cast<std::size_t>(index)] : blank;
}

bool Grid::is_enabled(const QModelIndex& cell) const {
  if (read_only_ || !cell.isValid()) return false;
  const Parameter& own = column(cell.column());
  if (own.name == key_column()) return true;
  const bool is_blank = cell.row() >= std::ssize(rows_);
  if (is_blank && (!key_column().empty() || own.kind == Kind::kFlag)) return false;
  return applies(own, columns_, row(cell.row())) || row(cell.row()).find(own.name) != nullptr;
}

// A row is known by its index or its key.
QModelIndex Grid::cell_at(const Path& path) const {
  const std::span<const Yaml> written = parts_of(slot().value());
  if (path.empty() || written.empty()) return {};
  const auto index = slot().value().is_list() ? qt(path[0]).toInt()
                                              : std::ranges::find(written, path[0], &Yaml::key) - written.begin();
  const Yaml& cells = row(static_cast<int>(index));
  auto named = std::ranges::find(columns_, path.size() > 1 ? path[1] : slot().parameter.shorthand, &Parameter::name);
  if (named == columns_.end()) {
    named = std::ranges::find_if(columns_, [&](const Parameter& each) {
      return each.required && applies(each, columns_, cells) && cells.find(each.name) == nullptr;
    });
  }
  return model_->index(static_cast<int>(index),
                       named != columns_.end() ? static_cast<int>(named - columns_.begin()) : 0);
}

void Grid::lead_to(const Path& path) {
  view_->setFocus();
  view_->setCurrentIndex(cell_at(path).isValid() ? cell_at(path) : model_->index(0, 0));
}

void Grid::mark(const std::vector<Path>& wrong) {
  wrong_.clear();
  for (const Path& path : wrong) wrong_ << cell_at(path);
  view_->viewport()->update();
}

void Grid::set_cell(const QModelIndex& cell, const Yaml& value) {
  // In a job, a function stands before its input.
  Names order = names_of(columns_);
  if (const Parameter* const function = function_among(columns_); function != nullptr && function != columns_.data()) {
    const auto index = static_cast<std::size_t>(function - columns_.data());
    if (order[index - 1] == input_name(*function)) std::swap(order[index - 1], order[index]);
  }
  const std::string& key = column(cell.column()).name;
  const Yaml changed = with_setting(row(cell.row()), columns_, key, value, order);
  TableRows rows = rows_;
  rows.resize(std::max(rows.size(), static_cast<std::size_t>(cell.row()) + 1));
  rows[static_cast<std::size_t>(cell.row())] = changed;
  if (parts_of(changed).empty() || (key == key_column() && value.is_nothing())) rows.erase(rows.begin() + cell.row());
  store(rows);
}

void Grid::remove_row() {
  const int index = view_->currentIndex().row();
  if (read_only_ || index < 0 || index >= std::ssize(rows_)) return;
  TableRows rows = rows_;
  rows.erase(rows.begin() + index);
  store(rows);
}

void Grid::move_row(int by) {
  const QModelIndex cell = view_->currentIndex();
  if (read_only_ || std::min(cell.row(), cell.row() + by) < 0 ||
      std::max(cell.row(), cell.row() + by) >= std::ssize(rows_))
    return;
  TableRows rows = rows_;
  std::iter_swap(rows.begin() + cell.row(), rows.begin() + cell.row() + by);
  store(rows);
  view_->setCurrentIndex(cell.siblingAtRow(cell.row() + by));
}

}  // namespace millrace::designer
