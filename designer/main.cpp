// The designer's command line.
#include <QApplication>
#include <QCommandLineParser>
#include <QMessageBox>
#include <QSettings>
#include <iostream>

#include "designer/core/text.hpp"
#include "designer/look/theme.hpp"
#include "designer/window/window.hpp"

namespace millrace::designer {
namespace {

// Once the job has been checked and previewed.
int save_screenshot(Window& window, const QString& path) {
  do {
    QCoreApplication::processEvents(QEventLoop::AllEvents, 20);
  } while (window.page() != nullptr && !window.page()->is_idle());
  QCoreApplication::processEvents();
  if (!window.grab().save(path)) throw std::runtime_error(utf8("cannot write " + path + " as a picture"));
  return 0;
}

int run(const QCommandLineParser& options) {
  const bool desktop_is_dark = QApplication::palette().window().color().lightness() < 128;
  use_theme(options.isSet("theme") ? options.value("theme") == "dark"
                                   : QSettings().value("dark", desktop_is_dark).toBool());
  const Installed installed(options.values("plugin-dir"));
  Window window(installed);
  const bool takes_picture = options.isSet("screenshot");
  for (const QString& path : options.positionalArguments()) {
    if (takes_picture) Yaml::read(utf8(path));  // Nobody is there to close a message.
    window.open(path);
  }
  if (!takes_picture) window.recover();
  window.show();
  if (window.page() != nullptr && options.isSet("select")) window.page()->lead_to(utf8(options.value("select")));
  return takes_picture ? save_screenshot(window, options.value("screenshot")) : QApplication::exec();
}

}  // namespace
}  // namespace millrace::designer

int main(int argc, char** argv) {
  const QApplication application(argc, argv);
  QApplication::setOrganizationName("millrace");
  QApplication::setApplicationName("millrace-designer");
  QApplication::setApplicationVersion(MILLRACE_VERSION);
  QCommandLineParser options;
  options.setApplicationDescription("Builds, runs and explains Millrace jobs.");
  options.addHelpOption();
  options.addVersionOption();
  options.addPositionalArgument("files", "Jobs to open, or data files to start a job with.", "[FILE...]");
  options.addOptions({{"plugin-dir", "Loads the plugins in a folder. Also MILLRACE_PLUGIN_PATH.", "DIR"},
                      {"theme", "light or dark.", "THEME"},
                      {"select", "Selects this node.", "NODE"},
                      {"screenshot", "Saves the window as a picture, and exits.", "FILE"}});
  options.process(application);
  try {
    return millrace::designer::run(options);
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    if (!options.isSet("screenshot"))
      QMessageBox::critical(nullptr, "Millrace", millrace::designer::plain_tip(error.what()));
    return 2;
  }
}
