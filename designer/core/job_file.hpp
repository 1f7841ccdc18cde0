// A document's file: saving it, following it when others change it, and a copy that outlives a crash.
#pragma once

#include <QFileSystemWatcher>
#include <QLockFile>
#include <QTimer>

#include "designer/core/document.hpp"

namespace millrace::designer {

// The file is whole, old or new. Throws a Mistake.
void write_file(const QString& path, std::string_view text);

struct Recovered {
  QString path;  // Of the folder that its paths start from, if it was never saved.
  std::string text;
  QString copy;  // To be removed once the text is safe again.
};

// The unsaved work of designers that no longer run.
std::vector<Recovered> find_recovered();

class JobFile : public QObject {
  Q_OBJECT

 public:
  // The document's text is that of the file. Without a path, there is none yet.
  JobFile(Document& document, QString path);
  ~JobFile() override;

  bool is_new() const { return path_.isEmpty(); }
  // For one that is new, in the current folder.
  QString path() const;
  std::filesystem::path folder() const;

  // The file has changes that the document lacks.
  bool is_conflicted() const { return is_conflicted_; }

  // Throws a Mistake.
  void save_as(const QString& path);
  // Can be undone.
  void reload();
  // Gives whether the work is safe.
  bool keep_copy();

 Q_SIGNALS:
  void saved();
  // The file has changed, and so has the document.
  void conflicted();

 private:
  void watch();
  void look_at_disk();

  Document& document_;
  QString path_;
  std::string on_disk_;
  bool is_conflicted_ = false;
  QFileSystemWatcher watcher_;
  QTimer settling_;
  QString copy_;
  QLockFile lock_;
  QTimer copying_;
};

}  // namespace millrace::designer
