#include "designer/canvas/palette.hpp"

#include <QCoreApplication>
#include <QKeyEvent>
#include <QMimeData>

#include "designer/core/text.hpp"
#include "designer/look/icons.hpp"
#include "designer/look/theme.hpp"
#include "designer/look/widgets.hpp"

namespace millrace::designer {
namespace {

constexpr int kTypeRole = Qt::UserRole;
constexpr int kHelpRole = Qt::UserRole + 1;

class TypeTree : public QTreeWidget {
 protected:
  QMimeData* mimeData(const QList<QTreeWidgetItem*>& items) const override {
    auto* const mime = new QMimeData;
    mime->setData(kNodeTypeFormat, items[0]->data(0, kTypeRole).toByteArray());
    return mime;
  }
};

// 0 if it does not match.
int relevance(const QTreeWidgetItem& item, const QString& words) {
  const QString name = item.data(0, kTypeRole).toString().replace('_', ' ');
  const QString names = name + ' ' + item.text(0);
  const auto all_in = [&](const QString& text) {
    return std::ranges::all_of(words.split(' '),
                               [&](const QString& word) { return text.contains(word, Qt::CaseInsensitive); });
  };
  if (name == words) return 4;
  if (name.startsWith(words)) return 3;
  return all_in(names) ? 2 : all_in(names + ' ' + item.data(0, kHelpRole).toString()) ? 1 : 0;
}

}  // namespace

Palette::Palette(const model::Catalog& catalog) : search_(new QLineEdit), types_(new TypeTree) {
  search_->setPlaceholderText("Search nodes");
  search_->setAccessibleName("Search nodes");
  search_->addAction(icon(icons::kSearch), QLineEdit::LeadingPosition);
  search_->installEventFilter(this);
  types_->setHeaderHidden(true);
  types_->setRootIsDecorated(false);
  types_->setItemsExpandable(false);
  types_->setIndentation(0);
  types_->setIconSize({20, 18});
  types_->setFrameShape(QFrame::NoFrame);
  types_->setDragDropMode(QAbstractItemView::DragOnly);
  types_->setFocusPolicy(Qt::NoFocus);
  types_->viewport()->setAutoFillBackground(false);
  setLayout(column_of({search_, types_}, 8, 2));

  Names categories = names_of(kCategories);  // Those of plugins follow.
  const std::vector<const model::Descriptor*> all = catalog.nodes.all();
  for (const model::Descriptor* type : all) {
    if (std::ranges::count(categories, type->category) == 0) categories.push_back(type->category);
  }
  const int line = fontMetrics().height();
  for (const std::string& category : categories) {
    auto* const group = new QTreeWidgetItem(types_, {qt(category)});
    group->setFlags(Qt::ItemIsEnabled);
    group->setFont(0, font_of(0.9, true));
    group->setTextAlignment(0, Qt::AlignLeft | Qt::AlignBottom);
    group->setSizeHint(0, {0, line + 9});
    for (const model::Descriptor* type : all) {
      if (type->category != category) continue;
      auto* const item = new QTreeWidgetItem(group, {qt(type->title)});
      item->setIcon(0, icon_of(*type));
      item->setToolTip(0, plain_tip(qt(type->help)));
      item->setData(0, kTypeRole, qt(type->name));
      item->setData(0, kHelpRole, qt(category + ' ' + type->help));
      item->setSizeHint(0, {0, line + 8});
    }
  }
  types_->expandAll();
  filter({});

  connect(search_, &QLineEdit::textChanged, this, &Palette::filter);
  connect(search_, &QLineEdit::returnPressed, this, [this] { choose(types_->currentItem()); });
  connect(types_, &QTreeWidget::itemDoubleClicked, this, &Palette::choose);
}

bool Palette::eventFilter(QObject* /*watched*/, QEvent* event) {
  const int key = event->type() == QEvent::KeyPress ? static_cast<QKeyEvent*>(event)->key() : 0;
  if (key != Qt::Key_Down && key != Qt::Key_Up) return false;
  QCoreApplication::sendEvent(types_, event);
  if (const QTreeWidgetItem* item = types_->currentItem(); item != nullptr && item->parent() == nullptr)
    QCoreApplication::sendEvent(types_, event);
  return true;
}

void Palette::filter(const QString& words) {
  const QString wanted = words.toLower().replace('_', ' ').simplified();
  QTreeWidgetItem* best = nullptr;
  for (int i = 0; i < types_->topLevelItemCount(); ++i) {
    QTreeWidgetItem* const group = types_->topLevelItem(i);
    bool any = false;
    for (int j = 0; j < group->childCount(); ++j) {
      QTreeWidgetItem* const item = group->child(j);
      const int own = relevance(*item, wanted);
      item->setHidden(own == 0);
      any |= own > 0;
      if (own > (best != nullptr ? relevance(*best, wanted) : 0)) best = item;
    }
    group->setHidden(!any);
  }
  types_->setCurrentItem(wanted.isEmpty() ? nullptr : best);
}

void Palette::choose(const QTreeWidgetItem* item) {
  if (item == nullptr || item->parent() == nullptr) return;
  const std::string type = utf8(item->data(0, kTypeRole).toString());
  search_->clear();
  Q_EMIT chosen(type);
}

}  // namespace millrace::designer
