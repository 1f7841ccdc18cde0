#include "tests/designer/driver.hpp"

#include <QApplication>
#include <QMimeData>
#include <QScrollArea>
#include <QTest>
#include <QWindow>

#include "designer/look/theme.hpp"

namespace millrace::designer {
namespace {

QWindow* keyboard_window() {
  if (QWidget* const dialog = QApplication::activeModalWidget()) return dialog->windowHandle();
  return QGuiApplication::focusWindow();
}

QAbstractItemView* open_list() { return qobject_cast<QAbstractItemView*>(QApplication::activePopupWidget()); }

}  // namespace

const Installed& installed() {
  const QString plugins = QCoreApplication::applicationDirPath() + "/../plugins/";
  static const Installed all({plugins + "contacts", plugins + "faulty"});
  return all;
}

QString sample(const QString& name) {
  return QCoreApplication::applicationDirPath() + "/../share/millrace/samples/" + name;
}

bool eventually(const std::function<bool()>& holds) { return QTest::qWaitFor(holds, 60'000); }

Driver::Driver() {
  QDir::setCurrent(folder.path());
  window.setGeometry(0, 0, 1366, 768);
  window.show();
  window.activateWindow();
  EXPECT_TRUE(QTest::qWaitForWindowActive(&window));
}

QString Driver::write(const QString& name, const std::string& text) const {
  write_file(folder.filePath(name), text);
  return folder.filePath(name);
}

std::string Driver::read(const QString& name) const { return Yaml::read(utf8(folder.filePath(name))); }

void Driver::open(const std::string& job) {
  window.open(write("job.yaml", job));
  settle();
}

void Driver::open_sample(const QString& name) {
  std::filesystem::copy(utf8(sample(name)), utf8(folder.filePath(name)), std::filesystem::copy_options::recursive);
  std::filesystem::remove_all(utf8(folder.filePath(name + "/out")));
  window.open(folder.filePath(name + "/job.yaml"));
  settle();
}

void Driver::settle() {
  QTest::qWait(1);
  EXPECT_TRUE(eventually([&] { return page().is_idle(); }));
  QTest::qWait(1);
}

void Driver::take_picture(const QString& name) {
  const QString pictures = qEnvironmentVariable("MILLRACE_SCREENSHOTS");
  if (pictures.isEmpty()) return;
  for (const bool dark : {true, false}) {
    use_theme(dark);
    QTest::qWait(150);
    window.screen()
        ->grabWindow(0, 0, 0, window.width(), window.height())
        .save(pictures + '/' + name + (dark ? "-dark.png" : ".png"));
  }
}

void Driver::press(const QKeySequence& keys) {
  for (int i = 0; i < keys.count(); ++i) {
    const QKeyCombination key = keys[static_cast<uint>(i)];
    QTest::keyClick(keyboard_window(), key.key(), key.keyboardModifiers());
    QTest::qWait(1);
  }
}

void Driver::type(const QString& text) {
  for (const QChar letter : text) QTest::keyClick(keyboard_window(), letter.toLatin1());
}

void Driver::click(QWidget* widget, QPoint place, Qt::KeyboardModifiers modifiers) {
  if (window.page() != nullptr && page().form()->isAncestorOf(widget)) {
    auto* const scroller = page().form()->findChild<QScrollArea*>();
    if (scroller->isAncestorOf(widget)) scroller->ensureWidgetVisible(widget);
  }
  ASSERT_TRUE(widget->isVisible());
  QTest::mouseClick(widget->window()->windowHandle(), Qt::LeftButton, modifiers,
                    widget->mapTo(widget->window(), place));
  QTest::qWait(1);
}

void Driver::click(QAbstractItemView* view, int row, int column) {
  const QModelIndex index = view->model()->index(row, column);
  view->scrollTo(index);
  click(view->viewport(), view->visualRect(index).center());
}

void Driver::click_tab(const QString& title, const QWidget* within) {
  for (QTabBar* bar : within->findChildren<QTabBar*>()) {
    for (int tab = 0; tab < bar->count(); ++tab) {
      if (bar->tabText(tab).startsWith(title)) return click(bar, bar->tabRect(tab).center());
    }
  }
  FAIL() << "no tab " << utf8(title);
}

void Driver::click_button(const QString& title, const QWidget* within) {
  for (QAbstractButton* each : within->findChildren<QAbstractButton*>()) {
    if (each->isVisible() && each->text().startsWith(title)) return click(each);
  }
  FAIL() << "no button " << utf8(title);
}

void Driver::drag(QPointF from, QPointF to) {
  Canvas& canvas = *page().canvas();
  const auto in_window = [&](QPointF place) { return canvas.viewport()->mapTo(&window, canvas.mapFromScene(place)); };
  QTest::mousePress(window.windowHandle(), Qt::LeftButton, {}, in_window(from));
  for (const double share : {0.5, 1.0}) QTest::mouseMove(window.windowHandle(), in_window(from + share * (to - from)));
  QTest::mouseRelease(window.windowHandle(), Qt::LeftButton, {}, in_window(to));
  QTest::qWait(1);
}

void Driver::drop(const QMimeData& data, QPoint place) {
  QWidget* const canvas = page().canvas()->viewport();
  QDragEnterEvent enter(place, Qt::CopyAction, &data, Qt::LeftButton, {});
  QCoreApplication::sendEvent(canvas, &enter);
  ASSERT_TRUE(enter.isAccepted());
  QDropEvent event(place, Qt::CopyAction, &data, Qt::LeftButton, {});
  QCoreApplication::sendEvent(canvas, &event);
  settle();
}

void Driver::drop_file(const QString& path, QPoint place) {
  QMimeData data;
  data.setUrls({QUrl::fromLocalFile(path)});
  drop(data, place);
}

void Driver::answer_next(const QString& text, const QKeySequence& keys) {
  auto* const timer = new QTimer(&window);
  timer->callOnTimeout([=, this] {
    QWidget* const dialog = QApplication::activeModalWidget();
    if (dialog == nullptr) return;
    timer->stop();
    dialog->activateWindow();
    EXPECT_TRUE(QTest::qWaitForWindowActive(dialog));
    QObject::connect(dialog, &QObject::destroyed, &window, &QWidget::activateWindow);
    if (!text.isEmpty()) press(QKeySequence::SelectAll);
    type(text);
    if (QWidget* const completions = QApplication::activePopupWidget()) completions->hide();
    press(keys);
  });
  timer->start(5);
}

void Driver::select(const std::string& name, Qt::KeyboardModifiers modifiers) {
  Canvas& canvas = *page().canvas();
  canvas.ensureVisible(&node(name), 0, 0);
  click(canvas.viewport(), canvas.mapFromScene(node(name).pos() + QPointF(60, 20)), modifiers);
  settle();
}

void Driver::fill(const std::string& key, const QString& text) {
  click(control(key), {12, 10});
  press(QKeySequence::SelectAll);
  type(text);
  press(control(key)->is_wide() ? Qt::CTRL | Qt::Key_Return : QKeyCombination(Qt::Key_Return));
  settle();
}

QStringList Driver::offered() const {
  QStringList texts;
  for (int row = 0; open_list() != nullptr && row < open_list()->model()->rowCount(); ++row)
    texts << open_list()->model()->index(row, 0).data().toString();
  return texts;
}

void Driver::pick(const QString& text) {
  ASSERT_TRUE(offered().contains(text)) << utf8(text + " is not among " + offered().join(", "));
  click(open_list(), static_cast<int>(offered().indexOf(text)));
}

QModelIndex Driver::cell(const std::string& key, int row, const QString& title) const {
  const QAbstractItemModel& model = *grid(key)->model();
  int column = 0;
  while (column < model.columnCount() && model.headerData(column, Qt::Horizontal) != title) ++column;
  return model.index(row, column);
}

void Driver::pick(const std::string& key, int row, const QString& title, const QString& text) {
  click(grid(key), row, cell(key, row, title).column());
  pick(text);
  settle();
}

std::string Driver::contents(const QAbstractItemView* view) {
  QString text;
  const QAbstractItemModel& model = *view->model();
  for (int row = 0; row < model.rowCount(); ++row) {
    for (int column = 0; column < model.columnCount(); ++column)
      text += model.index(row, column).data().toString() + (column + 1 < model.columnCount() ? ',' : '\n');
  }
  return utf8(text);
}

TextTable* Driver::table_in(JobPage::Panel panel) {
  click_tab(page().panels()->tabText(panel), page().panels());
  QWidget* const shown = page().panels()->widget(panel);
  return panel == JobPage::kStatistics ? static_cast<Statistics*>(shown)->table() : static_cast<TextTable*>(shown);
}

}  // namespace millrace::designer

int main(int argc, char** argv) {
  // The user's own settings and unsaved work are left alone.
  const QTemporaryDir home;
  qputenv("XDG_CONFIG_HOME", home.filePath("config").toUtf8());
  qputenv("XDG_DATA_HOME", home.filePath("data").toUtf8());
  testing::InitGoogleTest(&argc, argv);
  const QApplication application(argc, argv);
  QApplication::setOrganizationName("millrace");
  QApplication::setApplicationName("millrace-designer");
  QApplication::setQuitOnLastWindowClosed(false);
  millrace::designer::use_theme(false);
  return RUN_ALL_TESTS();
}
