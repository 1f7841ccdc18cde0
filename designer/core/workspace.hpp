// One open job: its document and its file, what the runner has found out about it, and its last run.
#pragma once

#include "designer/core/job_file.hpp"
#include "designer/core/run.hpp"
#include "designer/edits/column_names.hpp"

namespace millrace::designer {

class Workspace : public QObject {
  Q_OBJECT

 public:
  // Without a path the job is new.
  Workspace(const Installed& installed, const QString& path, std::string text);

  const Installed& installed() const { return installed_; }
  Document& document() { return document_; }
  const Outline& outline() const { return document_.outline(); }
  JobFile& file() { return file_; }
  Run& run() { return run_; }

  // Empty for the job's defaults.
  const QString& context() const { return context_; }
  void choose_context(const QString& name);
  // The value of a context variable, if the text is just that. Otherwise the text.
  std::string in_context(const std::string& text) const;
  void start_run(const QStringList& arguments = {});

  // Those of the run stay until the job is changed.
  Problems problems() const;
  const KnownColumns& columns() const { return columns_; }
  // Null while they are not known.
  const Schema* columns_at(const std::string& outlet) const;
  // What a node has found out about its file, a sentence each.
  QStringList notes_on(const std::string& node) const { return notes_.value(QString::fromStdString(node)); }
  // Until the user has asked for a preview or a run, checks connect to no database. A changed address must be asked for
  // again.
  void allow_connections();
  bool is_checked() const { return checked_; }

  // Calls the runner with another job in place of this one.
  Child::Handle call(const QString& command, const Yaml& job, const QStringList& arguments,
                     Child::Listener listener) const;

 Q_SIGNALS:
  // The job may now give other rows.
  void outdated();
  // Problems or columns.
  void findings_changed();
  // Asks for a node, or with none the job, to be shown. The path is within the job, and may be empty.
  void leading_to(const std::string& node, const Path& path);

 private:
  Names addresses() const;
  bool connects() const { return allowed_addresses_ == addresses(); }
  void outdate();
  void check();

  const Installed& installed_;
  Document document_;
  JobFile file_;
  Run run_;
  QString context_;
  bool run_is_current_ = false;

  QTimer pause_;
  Child::Handle checking_;
  bool checked_ = false;
  Problems problems_;
  KnownColumns columns_;
  QHash<QString, QStringList> notes_;
  std::optional<Names> allowed_addresses_;
};

}  // namespace millrace::designer
