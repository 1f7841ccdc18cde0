#include "designer/core/job_file.hpp"

#include <QDir>
#include <QSaveFile>
#include <QStandardPaths>
#include <QUrl>
#include <QUuid>

#include "designer/core/text.hpp"

namespace millrace::designer {
namespace {

constexpr int kSettleMilliseconds = 100;
constexpr int kCopyMilliseconds = 500;

QDir recovery_folder() {
  return {QStandardPaths::writableLocation(QStandardPaths::AppLocalDataLocation) + "/recovery"};
}

std::optional<std::string> contents_of(const QString& path) {
  try {
    return Yaml::read(utf8(path));
  } catch (const model::Mistake&) {
    return std::nullopt;
  }
}

}  // namespace

void write_file(const QString& path, std::string_view text) {
  QSaveFile file(path);
  if (!file.open(QIODevice::WriteOnly) || file.write(text.data(), std::ssize(text)) < 0 || !file.commit())
    throw model::Mistake("", utf8("cannot write " + path + ": " + file.errorString()));
}

// A copy is the job's path as a URL, a line break and the text. A new job has the path of its folder.
std::vector<Recovered> find_recovered() {
  std::vector<Recovered> found;
  for (const QFileInfo& copy : recovery_folder().entryInfoList({"*.copy"}, QDir::Files, QDir::Time)) {
    QLockFile lock(copy.filePath() + ".lock");
    lock.setStaleLockTime(0);
    const std::optional<std::string> text = lock.tryLock() ? contents_of(copy.filePath()) : std::nullopt;
    if (!text) continue;
    const std::size_t end = text->find('\n');
    found.push_back({QUrl(qt(text->substr(0, end))).toLocalFile(), text->substr(end + 1), copy.filePath()});
  }
  return found;
}

JobFile::JobFile(Document& document, QString path)
    : document_(document),
      path_(std::move(path)),
      on_disk_(document.text()),
      copy_(recovery_folder().filePath(QUuid::createUuid().toString(QUuid::Id128) + ".copy")),
      lock_(copy_ + ".lock") {
  settling_.setSingleShot(true);
  settling_.callOnTimeout(this, &JobFile::look_at_disk);
  const auto settle = [this] { settling_.start(kSettleMilliseconds); };
  connect(&watcher_, &QFileSystemWatcher::fileChanged, this, settle);
  connect(&watcher_, &QFileSystemWatcher::directoryChanged, this, settle);
  watch();

  copying_.setSingleShot(true);
  copying_.callOnTimeout(this, &JobFile::keep_copy);
  connect(&document.history(), &QUndoStack::indexChanged, this, [this] {
    if (!copying_.isActive()) copying_.start(kCopyMilliseconds);
  });
}

JobFile::~JobFile() { QFile::remove(copy_); }

QString JobFile::path() const { return is_new() ? QDir::current().filePath("untitled.yaml") : path_; }
std::filesystem::path JobFile::folder() const { return std::filesystem::path(utf8(path())).parent_path(); }

void JobFile::save_as(const QString& path) {
  write_file(path, document_.text());
  is_conflicted_ = false;
  path_ = path;
  on_disk_ = document_.text();
  document_.history().setClean();
  keep_copy();
  watch();
  Q_EMIT saved();
}

void JobFile::reload() {
  is_conflicted_ = false;
  document_.replace("Reload", on_disk_, Document::Origin::kOther);
  document_.history().setClean();
}

bool JobFile::keep_copy() {
  if (document_.history().isClean()) {
    QFile::remove(copy_);
    return true;
  }
  // A job may hold a password.
  const QDir folder = recovery_folder();
  folder.mkpath(".");
  QFile::setPermissions(folder.path(), QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner);
  if (!lock_.isLocked()) lock_.tryLock();
  try {
    write_file(copy_, QUrl::fromLocalFile(is_new() ? QDir::currentPath() : path_).toEncoded().toStdString() + '\n' +
                          document_.text());
    return true;
  } catch (const model::Mistake& mistake) {
    Q_EMIT document_.refused(QString("This work would not outlive a crash: %1.").arg(mistake.what()));
    return false;
  }
}

// Editors replace a file by another, which ends the watch on it.
void JobFile::watch() {
  if (const QStringList old = watcher_.files() + watcher_.directories(); !old.isEmpty()) watcher_.removePaths(old);
  if (!is_new()) watcher_.addPaths({path_, qt(folder().string())});
}

void JobFile::look_at_disk() {
  watch();
  const std::optional<std::string> text = contents_of(path_);
  if (!text) return document_.history().resetClean();
  const std::string before = std::exchange(on_disk_, *text);
  if (*text == document_.text() || (before == document_.text() && !is_conflicted_)) return reload();
  if (before == *text) return;
  is_conflicted_ = true;
  document_.history().resetClean();
  Q_EMIT conflicted();
}

}  // namespace millrace::designer
