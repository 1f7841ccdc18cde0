// The widget for one parameter. It holds no value of its own: it shows the document's, and edits the document.
#pragma once

#include <QWidget>

#include "designer/forms/scope.hpp"

namespace millrace::designer {

// Where a value belongs.
struct Slot {
  // The node, or the job.
  const Yaml& owner() const;
  const Yaml& value() const { return at(owner(), parameter.name); }
  Scope scope() const { return {*workspace, node}; }
  // Nothing removes it. A column that gets another name has it downstream too.
  bool commit(const Yaml& fresh) const;

  Workspace* workspace;
  std::string node;  // Empty for the job.
  Parameter parameter;
  std::shared_ptr<const Parameters> siblings = std::make_shared<Parameters>();
};

class Control : public QWidget {
 public:
  explicit Control(Slot slot) : slot_(std::move(slot)) {}

  const Slot& slot() const { return slot_; }
  virtual void refresh() = 0;
  // `path` is within its value.
  virtual void lead_to(const Path& /*path*/) { setFocus(); }
  virtual void mark(const std::vector<Path>& /*wrong*/) {}
  // It needs the whole width of a form.
  virtual bool is_wide() const { return false; }

 private:
  Slot slot_;
};

// The one that suits the parameter's kind.
Control* make_control(const Slot& slot);

Control* make_text_control(const Slot& slot);
Control* make_area_control(const Slot& slot);
Control* make_flag_control(const Slot& slot);
// For `input`, a trigger, or one port of `input`.
Control* make_link_control(const Slot& slot, Link::Kind kind, const model::Port& port);
Control* make_columns_control(const Slot& slot);
Control* make_table_control(const Slot& slot);
Control* make_list_control(const Slot& slot);
Control* make_rows_control(const Slot& slot);
Control* make_schema_control(const Slot& slot);
Control* make_context_control(const Slot& slot);

// For a key that no descriptor describes.
Parameter parameter_for(const std::string& name, Kind kind, const std::string& title, const std::string& help);

}  // namespace millrace::designer
