// Grids for a table, a list of texts and literal rows.
#include <set>

#include "designer/core/text.hpp"
#include "designer/forms/grid.hpp"
#include "designer/look/widgets.hpp"
#include "model/schema.hpp"

namespace millrace::designer {
namespace {

using model::scalar;

class TableControl : public Grid {
 public:
  explicit TableControl(const Slot& slot) : Grid(slot) {
    const Parameter& table = slot.parameter;
    const Parameter* const shorthand = find_named(table.columns, table.shorthand);
    const bool lists_columns = shorthand != nullptr && shorthand->kind == Kind::kColumn && !table.required &&
                               std::ranges::count(*slot.siblings, Kind::kTable, &Parameter::kind) == 1;
    if (function_among(table.columns) == nullptr && !lists_columns) return;
    add_tool(fill_ = button("Add the remaining columns", {}, [this] { add_remaining(); }));
    fill_->setToolTip("Adds a row for each column of the input that this node does not use yet.");
  }

  void refresh() override {
    Grid::refresh();
    if (fill_ != nullptr) fill_->setEnabled(!remaining().empty());
  }

 private:
  Parameters read_columns() const override {
    return with_function_parameters(slot().parameter.columns, slot().workspace->installed().catalog);
  }
  TableRows read_rows() const override { return rows_of(slot().parameter, slot().value()); }
  void store(const TableRows& rows) override { slot().commit(table_from(slot().parameter, rows, slot().value())); }

  std::string key_column() const override {
    const Parameter* const key = find_named(columns(), slot().parameter.keyed_by);
    return key != nullptr && (key->required || key->kind == Kind::kColumn) ? key->name : "";
  }

  std::string column_key() const {
    const Parameter* const function = function_among(slot().parameter.columns);
    return function != nullptr ? input_name(*function) : slot().parameter.shorthand;
  }

  Names remaining() const {
    const Outline& outline = slot().workspace->outline();
    const Schema* const input = slot().scope().input_columns();
    if (input == nullptr) return {};
    std::set<std::string> used;
    with_settings(slot().owner(), *outline.type_of(slot().node), *outline.catalog,
                  [&](const Yaml& mapping, const Parameters& parameters) {
                    for (const Parameter& each : parameters) {
                      const bool is_own_list =
                          each.kind == Kind::kColumnList && each.when.empty();  // Not a function's.
                      if (each.name != column_key() && !is_own_list && !each.names_columns) continue;
                      for (const Yaml& name : at(mapping, each.name).list()) used.insert(fold(name.text));
                    }
                    return mapping;
                  });
    Names names = names_of(*input);
    std::erase_if(names, [&](const std::string& name) { return used.contains(fold(name)); });
    return names;
  }

  // `first` is the function that suits any type and changes no value.
  void add_remaining() {
    const Parameter* const function = function_among(slot().parameter.columns);
    TableRows all = rows();
    for (const std::string& name : remaining()) {
      const Yaml chosen = function != nullptr ? scalar("first").under(function->name) : Yaml();
      all.push_back(model::mapping({chosen, scalar(name).under(column_key())}));
    }
    store(all);
  }

  QToolButton* fill_ = nullptr;
};

class ListControl : public Grid {
 public:
  using Grid::Grid;
  bool is_wide() const override { return false; }

 private:
  Parameters read_columns() const override { return {parameter_for("text", Kind::kText, "", "")}; }

  TableRows read_rows() const override {
    TableRows rows;
    const std::optional<Yaml>& usual = slot().parameter.default_value;
    for (const Yaml& item : (slot().value().is_nothing() && usual ? *usual : slot().value()).list())
      rows.push_back(model::mapping({item.under("text")}));
    return rows;
  }

  void store(const TableRows& rows) override {
    std::vector<Yaml> items;
    for (const Yaml& row : rows) items.push_back(at(row, "text"));
    slot().commit(items.empty() && !slot().parameter.default_value ? Yaml() : model::list(std::move(items)));
  }
};

// Its columns are those of the node's schema. An empty cell is null.
class RowsControl : public Grid {
 public:
  using Grid::Grid;

 private:
  Parameters read_columns() const override {
    const auto schema = std::ranges::find(*slot().siblings, Kind::kSchema, &Parameter::kind);
    const Yaml written = schema != slot().siblings->end() ? at(slot().owner(), schema->name) : Yaml();
    const Schema* const known = slot().workspace->columns_at(slot().node);
    Names names = written.is_mapping() ? written.keys() : known != nullptr ? names_of(*known) : Names();
    // Values beyond the schema must not be lost.
    for (const Yaml& row : slot().value().list()) {
      while (!row.is_mapping() && names.size() < row.list().size())
        names.push_back("#" + std::to_string(names.size() + 1));
    }
    Parameters columns;
    for (const std::string& name : names) columns.push_back(parameter_for(name, Kind::kText, name, ""));
    return columns;
  }

  Yaml as_mapping(const Yaml& row, const Parameters& all) const {
    if (row.is_mapping()) return with_each(row, [](const Yaml& cell) { return cell.is_null() ? Yaml() : cell; });
    std::vector<Yaml> cells;
    for (const Yaml& cell : row.list()) cells.push_back(cell.is_null() ? Yaml() : cell.under(all[cells.size()].name));
    return model::mapping(std::move(cells));
  }

  TableRows read_rows() const override {
    const Parameters all = read_columns();
    TableRows rows;
    for (const Yaml& row : slot().value().list()) rows.push_back(as_mapping(row, all));
    return rows;
  }

  void store(const TableRows& fresh) override {
    const std::span<const Yaml> written = slot().value().list();
    std::vector<Yaml> items;
    for (const Yaml& row : fresh) {
      const auto kept = std::ranges::find_if(rows(), [&](const Yaml& old) { return same(old, row); });
      std::vector<Yaml> cells;
      for (const Parameter& each : columns())
        cells.push_back(row.find(each.name) != nullptr ? at(row, each.name) : model::spelled_null());
      items.push_back(kept != rows().end() ? written[static_cast<std::size_t>(kept - rows().begin())]
                                           : model::list(std::move(cells)));
    }
    slot().commit(items.empty() ? Yaml() : model::list(std::move(items)));
  }
};

}  // namespace

Control* make_table_control(const Slot& slot) { return new TableControl(slot); }
Control* make_list_control(const Slot& slot) { return new ListControl(slot); }
Control* make_rows_control(const Slot& slot) { return new RowsControl(slot); }

}  // namespace millrace::designer
