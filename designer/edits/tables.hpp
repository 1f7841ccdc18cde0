// Parameters as a form shows them: every function's own beside the others, and tables as plain rows.
#pragma once

#include "designer/edits/outline.hpp"

namespace millrace::designer {

using model::Parameter;
using Parameters = std::vector<Parameter>;
using Kind = model::ParameterKind;
// Each is a mapping.
using TableRows = std::vector<Yaml>;

// A function's parameter applies `when` it is chosen. `input` comes before the choice, which its type narrows.
Parameters with_function_parameters(const Parameters& parameters, const model::Catalog& catalog);
// Null if none is a function.
const Parameter* function_among(const Parameters& parameters);
// A function's `input`, by the name that it has here.
std::string input_name(const Parameter& function);

// Its text in `mapping`, or its default. A list has commas between its items.
std::string text_in(const Yaml& mapping, const Parameter& parameter);
// The other way round.
Yaml value_from(const std::string& text, const Parameter& parameter);
// Whether its conditions hold in `mapping`.
bool applies(const Parameter& parameter, const Parameters& all, const Yaml& mapping);
// With one entry changed, and without those that only another function has.
Yaml with_setting(const Yaml& mapping, const Parameters& all, const std::string& key, const Yaml& value,
                  const Names& order);

TableRows rows_of(const Parameter& table, const Yaml& written);
// Rows that have not changed keep their spelling, and others get the shortest.
Yaml table_from(const Parameter& table, const TableRows& rows, const Yaml& written);

// The node with what `change` makes of its own parameters, and of each row of its tables. That gets a mapping.
Yaml with_settings(const Yaml& node, const model::Descriptor& type, const model::Catalog& catalog,
                   const std::function<Yaml(const Yaml&, const Parameters&)>& change);

}  // namespace millrace::designer
