// The settings of one node, made from its descriptor alone; or those of the job.
#pragma once

#include <QGridLayout>
#include <QLabel>
#include <QScrollArea>
#include <QTabBar>

#include "designer/forms/control.hpp"
#include "designer/forms/editors.hpp"

namespace millrace::designer {

class Form : public QWidget {
 public:
  // Without a node, the job's.
  Form(Workspace& workspace, std::string node);

  const std::string& node() const { return node_; }
  // Null if it has none for that key.
  Control* control(const std::string& key) const;
  // `path` is within the job. If it leads to no field, the first gets the focus.
  void lead_to(const Path& path);
  void start_renaming();

 private:
  enum Page : std::uint8_t { kBasic, kAdvanced, kHelp };

  struct Entry {
    Control* control;
    Page page;
    QLabel* title;
    QLabel* complaint;
  };

  QWidget* make_head();
  void add_job_entries();
  void add_basic_entries();
  // When they are first needed, as most selections are only a glance.
  void add_other_pages();
  void add_link(Link::Kind kind, const model::Port& port, const std::string& title, Page page);
  void add(Control* control, Page page);
  Slot slot_for(Parameter parameter) const { return {&workspace_, node_, std::move(parameter), parameters_}; }
  // The part of a path that lies within the node, or the job.
  Path within(const Path& path) const;

  void refresh();
  void show_problems();
  void show_help_for(const QWidget* focused);
  void rename();

  Workspace& workspace_;
  std::string node_;
  const model::Descriptor* type_;
  std::shared_ptr<const Parameters> parameters_;
  std::vector<Entry> entries_;
  LineEditor* name_ = nullptr;
  QTabBar* pages_;
  QScrollArea* scroller_;
  QGridLayout* grid_;
  QLabel* complaint_;
  QLabel* found_;
  QLabel* manual_;
  QLabel* hint_;
};

}  // namespace millrace::designer
