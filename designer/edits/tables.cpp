#include "designer/edits/tables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "model/scalars.hpp"
#include "model/settings.hpp"

namespace millrace::designer {
namespace {

bool is_keyed(const Parameter& table, const Yaml& written) { return !table.keyed_by.empty() && written.is_mapping(); }

std::span<const Yaml> written_rows(const Parameter& table, const Yaml& written) {
  return is_keyed(table, written) ? parts_of(written) : written.list();
}

Yaml shortest(const Parameter& table, const Yaml& row, bool keyed) {
  Yaml rest = keyed ? put(row, table.keyed_by, {}) : row;
  const std::span<const Yaml> entries = parts_of(rest);
  if (entries.size() == 1 && entries[0].key == table.shorthand && entries[0].is_scalar()) rest = Yaml(entries[0]);
  return rest.under(keyed ? at(row, table.keyed_by).text : "");
}

}  // namespace

const Parameter* function_among(const Parameters& parameters) {
  const auto found = std::ranges::find(parameters, Kind::kFunction, &Parameter::kind);
  return found != parameters.end() ? &*found : nullptr;
}

std::string input_name(const Parameter& function) { return function.input_as.empty() ? "input" : function.input_as; }

Parameters with_function_parameters(const Parameters& parameters, const model::Catalog& catalog) {
  const Parameter* const chooser = function_among(parameters);
  if (chooser == nullptr) return parameters;
  Parameters added;
  for (const model::Descriptor* function : catalog.functions.all()) {
    for (Parameter own : function->parameters) {
      if (own.name == "input") {
        own.name = input_name(*chooser);
        own.title = static_cast<char>(std::toupper(own.name[0])) + own.name.substr(1);
        own.help = "The column whose values the function takes.";
        own.accepts.clear();
      }
      auto known = std::ranges::find(added, own.name, &Parameter::name);
      if (known == added.end()) {
        own.when.insert(own.when.begin(), {chooser->name, {}});
        known = added.insert(added.end(), own);
      }
      known->when[0].values.push_back(function->name);
    }
  }
  const auto others =
      std::ranges::stable_partition(added, [&](const Parameter& each) { return each.name == input_name(*chooser); });
  added.insert(others.begin(), *chooser);
  Parameters all = parameters;
  all.insert(all.erase(all.begin() + (chooser - parameters.data())), added.begin(), added.end());
  return all;
}

std::string text_in(const Yaml& mapping, const Parameter& parameter) {
  const Yaml* const given = mapping.find(parameter.name);
  const Yaml& value =
      given != nullptr || !parameter.default_value ? at(mapping, parameter.name) : *parameter.default_value;
  if (value.is_list()) return fmt::format("{}", fmt::join(value.list() | std::views::transform(&Yaml::text), ", "));
  if (parameter.kind != Kind::kFlag && parameter.kind != Kind::kChoice) return value.text;
  try {
    return read_scalar(parameter, value).text;
  } catch (const model::Mistake&) {
    return value.text;
  }
}

Yaml value_from(const std::string& text, const Parameter& parameter) {
  if ((parameter.kind != Kind::kColumnList && parameter.kind != Kind::kTextList) || !text.contains(','))
    return model::scalar_if_any(text);
  std::vector<Yaml> items;
  for (const auto item : std::views::split(text, ',')) {
    if (const std::string_view name = trim(std::string_view(item)); !name.empty())
      items.push_back(model::scalar(std::string(name)));
  }
  return model::list(std::move(items));
}

bool applies(const Parameter& parameter, const Parameters& all, const Yaml& mapping) {
  return std::ranges::all_of(parameter.when, [&](const model::Condition& condition) {
    const Parameter& subject = *find_named(all, condition.parameter);
    const std::string text = text_in(mapping, subject);
    if (text.empty() && subject.kind == Kind::kFunction) return parameter.name == input_name(subject);
    return std::ranges::count(condition.values, text) > 0 || text.contains("${");
  });
}

Yaml with_setting(const Yaml& mapping, const Parameters& all, const std::string& key, const Yaml& value,
                  const Names& order) {
  Yaml changed = put(mapping, key, value, order);
  const Parameter* const chooser = function_among(all);
  if (chooser == nullptr || chooser->name != key) return changed;
  for (const Parameter& parameter : all) {
    if (!parameter.when.empty() && parameter.when[0].parameter == key && !applies(parameter, all, changed))
      changed = put(changed, parameter.name, {});
  }
  return changed;
}

TableRows rows_of(const Parameter& table, const Yaml& written) {
  TableRows rows;
  for (const Yaml& row : written_rows(table, written)) rows.push_back(full_row(table, row, is_keyed(table, written)));
  return rows;
}

Yaml table_from(const Parameter& table, const TableRows& rows, const Yaml& written) {
  const TableRows old = rows_of(table, written);
  const auto is_same = [](const Yaml& a, const Yaml& b) { return same(a, b); };
  if (std::ranges::equal(rows, old, is_same)) return written;
  if (rows.empty()) return {};
  const bool keyed = !table.keyed_by.empty() && !written.is_list() &&
                     std::ranges::all_of(rows, [&](const Yaml& row) { return at(row, table.keyed_by).is_scalar(); });
  std::vector<Yaml> items;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const auto kept = i < old.size() && same(old[i], rows[i])
                          ? old.begin() + static_cast<std::ptrdiff_t>(i)
                          : std::ranges::find_if(old, [&](const Yaml& row) { return same(row, rows[i]); });
    const bool keeps = kept != old.end() && keyed == is_keyed(table, written);
    items.push_back(keeps ? written_rows(table, written)[static_cast<std::size_t>(kept - old.begin())]
                          : shortest(table, rows[i], keyed));
  }
  return keyed ? model::mapping(std::move(items)) : model::list(std::move(items));
}

Yaml with_settings(const Yaml& node, const model::Descriptor& type, const model::Catalog& catalog,
                   const std::function<Yaml(const Yaml&, const Parameters&)>& change) {
  Yaml changed = change(node, with_function_parameters(type.parameters, catalog));
  for (const Parameter& table : type.parameters) {
    if (table.kind != Kind::kTable) continue;
    const Parameters columns = with_function_parameters(table.columns, catalog);
    const Yaml written = at(changed, table.name);
    TableRows rows = rows_of(table, written);
    for (Yaml& row : rows) row = row.is_mapping() ? change(row, columns) : row;
    if (!rows.empty()) changed = put(changed, table.name, table_from(table, rows, written));
  }
  return changed;
}

}  // namespace millrace::designer
