// Picks many columns at once, from a list with boxes.
#include <QAction>
#include <QKeyEvent>
#include <QListWidget>
#include <QScreen>

#include "designer/core/text.hpp"
#include "designer/forms/control.hpp"
#include "designer/forms/editors.hpp"
#include "designer/look/icons.hpp"
#include "designer/look/widgets.hpp"

namespace millrace::designer {
namespace {

constexpr int kNameRole = Qt::UserRole;

// Names keep the order in which they were picked. All that is done in it is one change.
class Picker : public QFrame {
 public:
  Picker(QWidget* parent, const Slot& slot, QStringList picked, std::function<void(const QStringList&)> done)
      : QFrame(parent, Qt::Popup),
        search_(new LineEditor([scope = slot.scope()] { return scope.completions(Kind::kText); })),
        list_(new QListWidget),
        picked_(std::move(picked)),
        done_(std::move(done)) {
    setObjectName("popup");
    setAttribute(Qt::WA_DeleteOnClose);
    for (const Suggestion& column : slot.scope().choices(slot.parameter, {}, {})) add(column);
    for (const QString& name : picked_) {
      if (!names_.contains(name)) add({name});
    }
    search_->setPlaceholderText(slot.parameter.wildcards ? "Search, or enter a pattern such as sales_*" : "Search");
    list_->setFrameShape(NoFrame);
    list_->setUniformItemSizes(true);
    QBoxLayout* const column = column_of({search_, list_}, 6, 4);
    column->addLayout(row_of({button("All", {}, [this] { check_shown(Qt::Checked); }),
                              button("None", {}, [this] { check_shown(Qt::Unchecked); }), nullptr,
                              button("Done", {}, [this] { close(); })}));
    setLayout(column);
    connect(search_, &QLineEdit::textChanged, this, &Picker::filter);
    connect(search_, &QLineEdit::returnPressed, this, &Picker::take_typed);
    connect(list_, &QListWidget::itemChanged, this, [this](const QListWidgetItem* item) {
      picked_.removeAll(item->data(kNameRole).toString());
      if (item->checkState() == Qt::Checked) picked_ << item->data(kNameRole).toString();
    });
    search_->setFocus();
  }

 protected:
  void hideEvent(QHideEvent* /*event*/) override { done_(picked_); }

  void keyPressEvent(QKeyEvent* event) override {
    if (event->key() == Qt::Key_Down) list_->setFocus();
    if (event->key() == Qt::Key_Return && list_->hasFocus()) close();
    QFrame::keyPressEvent(event);
  }

 private:
  QListWidgetItem* add(const Suggestion& column) {
    auto* const item =
        new QListWidgetItem(column.detail.isEmpty() ? column.text : column.text + "   · " + column.detail);
    item->setData(kNameRole, column.text);
    item->setCheckState(picked_.contains(column.text) ? Qt::Checked : Qt::Unchecked);
    item->setSizeHint({0, fontMetrics().height() + 7});
    list_->addItem(item);
    names_ << column.text;
    return item;
  }

  void filter(const QString& text) {
    for (int row = 0; row < list_->count(); ++row)
      list_->setRowHidden(row, !names_[row].contains(text, Qt::CaseInsensitive));
  }

  void check_shown(Qt::CheckState state) {
    for (int row = 0; row < list_->count(); ++row) {
      if (!list_->isRowHidden(row)) list_->item(row)->setCheckState(state);
    }
  }

  // The name that was typed, or else the first that is shown, or else that text as it is.
  void take_typed() {
    const QString typed = search_->text();
    if (typed.isEmpty()) return static_cast<void>(close());
    int row = static_cast<int>(names_.indexOf(typed));
    for (int other = 0; row < 0 && other < list_->count(); ++other) row = list_->isRowHidden(other) ? -1 : other;
    (row >= 0 ? list_->item(row) : add({typed}))->setCheckState(Qt::Checked);
    search_->clear();
  }

  LineEditor* search_;
  QListWidget* list_;
  QStringList names_;
  QStringList picked_;
  std::function<void(const QStringList&)> done_;
};

class ColumnsControl : public Control {
 public:
  explicit ColumnsControl(const Slot& slot) : Control(slot), summary_(new QLineEdit) {
    summary_->setReadOnly(true);
    summary_->setAccessibleName(qt(slot.parameter.title));
    summary_->installEventFilter(this);
    connect(summary_->addAction(icon(icons::kDown), QLineEdit::TrailingPosition), &QAction::triggered, this,
            &ColumnsControl::pick);
    setLayout(row_of({summary_}));
    setFocusProxy(summary_);
  }

  void refresh() override {
    summary_->setText(names().join(", "));
    summary_->setCursorPosition(0);
  }

 protected:
  bool eventFilter(QObject* /*watched*/, QEvent* event) override {
    const int key = event->type() == QEvent::KeyPress ? static_cast<QKeyEvent*>(event)->key() : 0;
    const bool opens = event->type() == QEvent::MouseButtonPress || key == Qt::Key_Down || key == Qt::Key_Space ||
                       key == Qt::Key_Return;
    if (opens) pick();
    return opens;
  }

 private:
  QStringList names() const {
    QStringList all;
    for (const Yaml& item : slot().value().list()) all << qt(item.text);
    return all;
  }

  void pick() {
    constexpr int kHeight = 300;
    auto* const picker = new Picker(this, slot(), names(), [this](const QStringList& picked) {
      std::vector<Yaml> items;
      for (const QString& name : picked) items.push_back(model::scalar(utf8(name)));
      if (picked != names()) slot().commit(items.empty() ? Yaml() : model::list(std::move(items)));
    });
    QRect area(mapToGlobal(rect().bottomLeft()), QSize(width(), kHeight));
    if (area.bottom() > screen()->availableGeometry().bottom()) area.translate(0, -kHeight - height());
    picker->setGeometry(area);
    picker->show();
  }

  QLineEdit* summary_;
};

}  // namespace

Control* make_columns_control(const Slot& slot) { return new ColumnsControl(slot); }

}  // namespace millrace::designer
