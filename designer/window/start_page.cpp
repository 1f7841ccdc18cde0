#include "designer/window/start_page.hpp"

#include <QAction>
#include <QCoreApplication>
#include <QDir>
#include <QPainter>
#include <QPushButton>
#include <QSettings>
#include <QStandardPaths>
#include <QStyledItemDelegate>
#include <filesystem>

#include "designer/core/text.hpp"
#include "designer/look/icons.hpp"
#include "designer/look/theme.hpp"
#include "designer/look/widgets.hpp"

namespace millrace::designer {
namespace {

constexpr int kPathRole = Qt::UserRole;
constexpr int kDetailRole = Qt::UserRole + 1;
constexpr const char* kRecent = "recent";

// A title, with a line about it below.
class TwoLines : public QStyledItemDelegate {
 public:
  using QStyledItemDelegate::QStyledItemDelegate;

  QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& /*item*/) const override {
    return {0, 2 * option.fontMetrics.height() + 18};
  }

  void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& item) const override {
    const bool is_lit = (option.state & (QStyle::State_MouseOver | QStyle::State_HasFocus)) != 0;
    painter->setRenderHint(QPainter::Antialiasing);
    painter->setPen(is_lit ? theme().accent : theme().border);
    painter->setBrush(theme().base);
    painter->drawRoundedRect(QRectF(option.rect).adjusted(0.5, 0.5, -0.5, -4.5), 6, 6);
    const QRect line(option.rect.left() + 12, option.rect.top() + 6, option.rect.width() - 24,
                     option.fontMetrics.height());
    painter->setFont(font_of(1, true));
    painter->setPen(theme().text);
    painter->drawText(line, Qt::AlignVCenter, item.data().toString());
    painter->setFont(font_of(1));
    painter->setPen(theme().muted);
    painter->drawText(line.translated(0, line.height() + 1), Qt::AlignVCenter,
                      option.fontMetrics.elidedText(item.data(kDetailRole).toString(), Qt::ElideRight, line.width()));
  }
};

void add_job(QListWidget* list, const QString& title, const QString& detail, const QString& path) {
  auto* const item = new QListWidgetItem(title, list);
  item->setData(kDetailRole, detail);
  item->setData(kPathRole, path);
  item->setToolTip(plain_tip(detail));
}

// A sample writes beside itself, so an installed one is copied to the user's documents.
QString own_sample(const QString& job) {
  namespace fs = std::filesystem;
  const QDir folder = QFileInfo(job).dir();
  if (QFileInfo(folder.path()).isWritable()) return job;
  const QString copy =
      QStandardPaths::writableLocation(QStandardPaths::DocumentsLocation) + "/Millrace/" + folder.dirName();
  std::error_code failed;
  fs::create_directories(utf8(copy), failed);
  fs::copy(utf8(folder.path()), utf8(copy), fs::copy_options::recursive | fs::copy_options::skip_existing, failed);
  return failed ? job : copy + "/job.yaml";
}

}  // namespace

QStringList recent_jobs() {
  QStringList paths = QSettings().value(kRecent).toStringList();
  paths.removeIf([](const QString& path) { return !QFile::exists(path); });
  return paths;
}

void note_recent_job(const QString& path) {
  constexpr qsizetype kMost = 8;
  QStringList paths = QStringList{path} + recent_jobs();
  paths.removeDuplicates();
  QSettings().setValue(kRecent, paths.mid(0, kMost));
}

StartPage::StartPage(const QList<QAction*>& actions) : recent_(make_list()), samples_(make_list()) {
  const QDir folder(QCoreApplication::applicationDirPath() + "/../share/millrace/samples");
  for (const QString& name : folder.entryList(QDir::Dirs | QDir::NoDotAndDotDot)) {
    // A sample's first line says what it does.
    QFile job(folder.filePath(name + "/job.yaml"));
    if (job.open(QIODevice::ReadOnly))
      add_job(samples_, sentence(name).replace('-', ' '), job.readLine().mid(1).trimmed(),
              QFileInfo(job).canonicalFilePath());
  }

  auto* const logo = new QLabel;
  logo->setPixmap(icon(icons::kMillrace, [] { return theme().accent; }).pixmap(44));
  QBoxLayout* const top = row_of({logo, heading("Millrace", 2.2), nullptr}, 0, 10);
  for (QAction* action : actions) {
    auto* const push = new QPushButton(action->icon(), action->iconText());
    connect(push, &QPushButton::clicked, action, &QAction::trigger);
    top->addWidget(push);
  }
  QBoxLayout* const lists = row_of({}, 0, 28);
  lists->addLayout(column_of({heading("Samples", 1.1), samples_}, 0, 8), 3);
  lists->addLayout(column_of({heading("Recent", 1.1), recent_}, 0, 8), 2);
  QBoxLayout* const column = column_of(
      {label("Merge duplicate records, summarise tables and pass on only what changed. Drop a data file here to begin.",
             "muted")},
      0, 8);
  column->insertLayout(0, top);
  column->addSpacing(20);
  column->addLayout(lists, 1);
  auto* const content = new QWidget;
  content->setLayout(column);
  content->setMaximumWidth(1080);
  QBoxLayout* const centred = row_of({nullptr, content, nullptr}, 36);
  centred->setStretch(1, 100);
  setLayout(centred);
}

QListWidget* StartPage::make_list() {
  auto* const list = new QListWidget;
  list->setItemDelegate(new TwoLines(list));
  list->setFrameShape(QFrame::NoFrame);
  list->setMouseTracking(true);
  list->viewport()->setAutoFillBackground(false);
  const auto choose = [this, list](const QListWidgetItem* item) {
    if (const QVariant path = item->data(kPathRole); path.isValid())
      Q_EMIT chosen(list == samples_ ? own_sample(path.toString()) : path.toString());
  };
  connect(list, &QListWidget::itemClicked, this, choose);
  connect(list, &QListWidget::itemActivated, this, choose);
  return list;
}

void StartPage::showEvent(QShowEvent* /*event*/) {
  recent_->clear();
  for (const QString& path : recent_jobs()) {
    const QFileInfo file(path);
    add_job(recent_, file.dir().dirName() + '/' + file.fileName(), file.path(), path);
  }
  if (recent_->count() == 0)
    (new QListWidgetItem("None yet", recent_))->setData(kDetailRole, "Jobs that you open are listed here.");
}

}  // namespace millrace::designer
