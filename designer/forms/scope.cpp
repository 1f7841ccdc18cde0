#include "designer/forms/scope.hpp"

#include "base/field_formats.hpp"
#include "designer/core/text.hpp"
#include "model/triggers.hpp"

namespace millrace::designer {
namespace {

Suggestion variable(const std::string& name, const std::string& help) {
  return {qt("${" + name + "}"), qt(help).simplified()};
}

bool is_offered(const Parameter& parameter, const Field& field) {
  return accepts(parameter, field.type) || (is_numeric_text(field) && accepts(parameter, kDecimal));
}

}  // namespace

const Schema* Scope::input_columns(const std::string& port) const {
  const model::Descriptor* const type = workspace_.outline().type_of(node_);
  if (type == nullptr || type->inputs.empty()) return nullptr;
  for (const Link& link : workspace_.outline().links_into(node_)) {
    if (link.kind == Link::Kind::kData && link.input == (port.empty() ? type->inputs[0].name : port))
      return workspace_.columns_at(link.outlet());
  }
  return nullptr;
}

bool Scope::has_choices(const Parameter& parameter) {
  return parameter.kind == Kind::kColumn || parameter.kind == Kind::kColumnList || parameter.kind == Kind::kFunction ||
         !parameter.choices.empty();
}

Suggestions Scope::choices(const Parameter& parameter, const Parameters& all, const Yaml& mapping) const {
  const Parameter* const chooser = function_among(all);
  if (parameter.kind == Kind::kFunction) return functions_for(at(mapping, input_name(parameter)).text);
  if (parameter.kind == Kind::kColumn || parameter.kind == Kind::kColumnList) {
    const model::Descriptor* const function =
        chooser != nullptr ? workspace_.installed().catalog.functions.find(at(mapping, chooser->name).text) : nullptr;
    const Parameter* const own = function != nullptr && parameter.name == input_name(*chooser)
                                     ? find_named(function->parameters, "input")
                                     : nullptr;
    return columns(own != nullptr ? *own : parameter);
  }
  Suggestions found;
  for (const std::string& choice : parameter.choices) found.push_back({qt(choice)});
  return found;
}

Suggestions Scope::columns(const Parameter& parameter) const {
  Suggestions found;
  if (const Schema* const schema = input_columns(parameter.from)) {
    for (const Field& field : *schema) {
      if (is_offered(parameter, field)) found.push_back({qt(field.name), qt(type_name(field.type))});
    }
  }
  return found;
}

Suggestions Scope::functions_for(const std::string& column) const {
  const Schema* const schema = input_columns();
  const std::optional<std::size_t> index =
      schema != nullptr ? ColumnFinder(names_of(*schema)).find(column) : std::nullopt;
  Suggestions found;
  for (const model::Descriptor* function : workspace_.installed().catalog.functions.all()) {
    const Parameter* const input = find_named(function->parameters, "input");
    if (!index || (input != nullptr && is_offered(*input, (*schema)[*index])))
      found.push_back({qt(function->name), qt(function->help).simplified()});
  }
  return found;
}

Suggestions Scope::completions(Kind kind) const {
  if (kind != Kind::kExpression) return variables();
  Suggestions found = columns({});
  for (Suggestion& column : found) column.text = qt(column_in_expression(utf8(column.text)));
  std::ranges::copy(variables(), std::back_inserter(found));
  for (const ExpressionFunction& function : workspace_.installed().functions)
    found.push_back({function.name + '(', QString(function.help).remove('`')});
  return found;
}

Suggestions Scope::variables() const {
  Suggestions found;
  const Outline& outline = workspace_.outline();
  if (const model::Node* const node = outline.node(node_)) add_node_variables(*node, found);
  for (const Yaml& entry : parts_of(at(outline.root, "context")))
    found.push_back(variable("context." + entry.key, "Context. By default: " + entry.text));
  found.push_back(variable("job.name", "The job's name."));
  found.push_back(variable("job.started", "When the run began, in UTC."));
  found.push_back({"${env.", "An environment variable, whose value is never shown."});
  return found;
}

void Scope::add_node_variables(const model::Node& reader, Suggestions& found) const {
  const model::Job& job = workspace_.outline().job;
  for (std::optional<std::size_t> loop = reader.subjob; loop; loop = job.subjobs[*loop].outer_loop) {
    const std::optional<model::Outlet>& rows = job.subjobs[*loop].for_each;
    const bool is_known = rows && job.nodes[rows->node].type != nullptr;
    const Schema* const schema = is_known ? workspace_.columns_at(job.outlet_name(*rows)) : nullptr;
    for (const Field& field : schema != nullptr ? *schema : Schema()) {
      found.push_back(variable(job.nodes[rows->node].name + "." + field.name,
                               "Flow. The " + type_name(field.type) + " in the present row."));
    }
  }
  for (const model::Node& node : job.nodes) {
    if (node.type == nullptr || !triggers(job, node.subjob, reader.subjob)) continue;
    for (const model::Variable& own : node.type->variables)
      found.push_back(variable(node.name + "." + own.name, (own.scope == "flow" ? "Flow. " : "After. ") + own.help));
  }
}

}  // namespace millrace::designer
