#include "designer/forms/control.hpp"

#include "designer/core/text.hpp"

namespace millrace::designer {

const Yaml& Slot::owner() const {
  const Yaml& root = workspace->outline().root;
  return node.empty() ? root : at(at(root, "nodes"), node);
}

bool Slot::commit(const Yaml& fresh) const {
  return workspace->document().edit("Change " + qt(parameter.title).toLower(), [&](const Outline& outline) {
    if (node.empty()) return put(outline.root, parameter.name, fresh, usual_order(nullptr));
    if (outline.node(node) == nullptr) return outline.root;
    const Yaml changed = with_setting(owner(), *siblings, parameter.name, fresh, usual_order(outline.type_of(node)));
    return with_node_changed(outline, workspace->columns(), node, changed);
  });
}

Control* make_control(const Slot& slot) {
  switch (slot.parameter.kind) {
    case Kind::kFlag:
      return make_flag_control(slot);
    case Kind::kExpression:
    case Kind::kQuery:
      return make_area_control(slot);
    case Kind::kColumnList:
      return make_columns_control(slot);
    case Kind::kTable:
      return make_table_control(slot);
    case Kind::kTextList:
      return make_list_control(slot);
    case Kind::kRows:
      return make_rows_control(slot);
    case Kind::kSchema:
      return make_schema_control(slot);
    default:
      return slot.value().text.contains('\n') ? make_area_control(slot) : make_text_control(slot);
  }
}

Parameter parameter_for(const std::string& name, Kind kind, const std::string& title, const std::string& help) {
  Parameter parameter;
  parameter.name = name;
  parameter.kind = kind;
  parameter.title = title;
  parameter.help = help;
  return parameter;
}

}  // namespace millrace::designer
