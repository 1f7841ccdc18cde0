#include "designer/window/run_settings.hpp"

#include <QComboBox>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QProcess>
#include <QSettings>

#include "designer/look/widgets.hpp"

namespace millrace::designer {
namespace {

constexpr const char* kOnSpark = "run/on_spark";
constexpr const char* kMaster = "run/master";
constexpr const char* kSharedFolder = "run/shared_folder";
constexpr const char* kOptions = "run/spark_options";

}  // namespace

QStringList engine_arguments() {
  const QSettings settings;
  if (!settings.value(kOnSpark).toBool()) return {};
  QStringList arguments = {"--engine", "spark"};
  for (const auto& [key, option] : {std::pair(kMaster, "--master="), std::pair(kSharedFolder, "--shared-dir=")}) {
    if (const QString value = settings.value(key).toString(); !value.isEmpty()) arguments << option + value;
  }
  return arguments << "--" << QProcess::splitCommand(settings.value(kOptions).toString());
}

QDialog* make_run_settings(QWidget* parent) {
  auto* const dialog = new QDialog(parent);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setWindowTitle("Run settings");
  dialog->setMinimumWidth(520);
  auto* const form = new QFormLayout(dialog);
  auto* const engine = new QComboBox;
  engine->addItems({"This machine", "Apache Spark"});
  engine->setCurrentIndex(QSettings().value(kOnSpark).toBool() ? 1 : 0);
  form->addRow("&Engine", engine);
  QObject::connect(dialog, &QDialog::accepted,
                   [engine] { QSettings().setValue(kOnSpark, engine->currentIndex() == 1); });

  const auto add_line = [&](const QString& title, const char* key, const QString& hint) {
    auto* const line = new QLineEdit(QSettings().value(key).toString());
    line->setPlaceholderText(hint);
    line->setEnabled(engine->currentIndex() == 1);
    form->addRow(title, line);
    QObject::connect(engine, &QComboBox::currentIndexChanged, line,
                     [line](int index) { line->setEnabled(index == 1); });
    QObject::connect(dialog, &QDialog::accepted, [line, key] { QSettings().setValue(key, line->text().trimmed()); });
  };
  add_line("&Master", kMaster, "Local, or as in spark://host:7077");
  add_line("&Shared folder", kSharedFolder, "The job's folder");
  add_line("&Options", kOptions, "For spark-submit, as in --executor-memory 4g");

  form->addRow(label("Checks and previews always run on this machine.", "muted"));
  auto* const buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
  QObject::connect(buttons, &QDialogButtonBox::accepted, dialog, &QDialog::accept);
  QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
  form->addRow(buttons);
  return dialog;
}

}  // namespace millrace::designer
