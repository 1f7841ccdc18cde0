#include "designer/core/installed.hpp"

#include <QCoreApplication>
#include <QFileInfo>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QProcess>

#include "designer/core/text.hpp"

namespace millrace::designer {
namespace {

QByteArray output_of(QProcess& process) {
  if (process.waitForFinished() && process.exitStatus() == QProcess::NormalExit && process.exitCode() == 0)
    return process.readAllStandardOutput();
  const QString complaint = process.readAllStandardError().trimmed();
  throw std::runtime_error(utf8(complaint.isEmpty() ? process.program() + ": " + process.errorString() : complaint));
}

}  // namespace

Installed::Installed(const QStringList& plugin_folders) : runner(QCoreApplication::applicationDirPath() + "/millrace") {
  for (const QString& folder : plugin_folders) options << "--plugin-dir" << QFileInfo(folder).absoluteFilePath();
  QProcess nodes;
  QProcess expressions;
  nodes.start(runner, QStringList{"nodes", "--json"} + options);
  expressions.start(runner, {"functions", "--json"});

  // Qt's JSON would lose the order of the parameters.
  const model::Yaml types = model::Yaml::parse(output_of(nodes).toStdString(), "millrace nodes --json");
  for (const model::Yaml& node : types.require("nodes").list()) catalog.nodes.add(parse_node_descriptor(node));
  for (const model::Yaml& function : types.require("functions").list())
    catalog.functions.add(parse_function_descriptor(function));

  const QJsonArray all = QJsonDocument::fromJson(output_of(expressions)).array();
  for (const QJsonValue function : all) {
    const QJsonArray names = function["names"].toArray();
    for (const QJsonValue name : names) {
      if (name.toString()[0].isLetter()) functions.push_back({name.toString(), function["help"].toString()});
    }
  }
}

}  // namespace millrace::designer
