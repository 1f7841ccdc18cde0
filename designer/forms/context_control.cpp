// A job's context values: a row for each, with its default and what each named context makes of it.
#include <QInputDialog>
#include <QMenu>

#include "designer/core/text.hpp"
#include "designer/edits/graph.hpp"
#include "designer/forms/grid.hpp"
#include "designer/look/widgets.hpp"

namespace millrace::designer {
namespace {

using model::scalar;

// A named context's column has a dot before its name, so it is neither of the others.
constexpr const char* kName = "name";
constexpr const char* kDefault = "default";

class ContextControl : public Grid {
 public:
  explicit ContextControl(const Slot& slot) : Grid(slot) {
    QToolButton* const tool = button("Named contexts ▾", {}, {});
    auto* const menu = new QMenu(tool);
    tool->setMenu(menu);
    tool->setPopupMode(QToolButton::InstantPopup);
    add_tool(tool);
    connect(menu, &QMenu::aboutToShow, this, [this, menu] {
      menu->clear();
      menu->addAction("&Add…", this, &ContextControl::add_context);
      for (const Yaml& named : parts_of(contexts())) {
        menu->addAction("Remove " + plain_title(qt(named.key)), this,
                        [this, name = named.key] { set_contexts(put(contexts(), name, {})); });
      }
    });
  }

 private:
  const Yaml& contexts() const { return at(slot().owner(), "contexts"); }
  std::string key_column() const override { return kName; }

  Parameters read_columns() const override {
    Parameters columns = {parameter_for(kName, Kind::kText, "Name", "Read as ${context.NAME}."),
                          parameter_for(kDefault, Kind::kText, "Default", "")};
    for (const Yaml& named : parts_of(contexts()))
      columns.push_back(parameter_for("." + named.key, Kind::kText, named.key, "Unless given, the default."));
    return columns;
  }

  TableRows read_rows() const override {
    TableRows rows;
    for (const Yaml& entry : parts_of(slot().value())) {
      std::vector<Yaml> cells = {scalar(entry.key).under(kName), entry.under(kDefault)};
      for (const Yaml& named : parts_of(contexts())) cells.push_back(at(named, entry.key).under("." + named.key));
      rows.push_back(model::mapping(std::move(cells)));
    }
    return rows;
  }

  // In the order that `old` has, where that need not change.
  static Yaml values_in(const TableRows& rows, const std::string& column, const Yaml& old) {
    std::vector<Yaml> entries;
    for (const Yaml& row : rows) {
      const bool needs_one = column == kDefault && row.find(column) == nullptr;
      entries.push_back((needs_one ? scalar("") : at(row, column)).under(at(row, kName).text));
    }
    const Yaml values = model::mapping(std::move(entries));
    return column != kDefault && same(values, old, model::KeyOrder::kAny) ? old : values;
  }

  void store(const TableRows& fresh) override {
    const auto name_of = [](const Yaml& row) { return at(row, kName).text; };
    const auto [old, changed] = std::ranges::mismatch(rows(), fresh, {}, name_of, name_of);
    const bool renames =
        fresh.size() == rows().size() && old != rows().end() && std::ranges::count(fresh, name_of(*old), name_of) == 0;
    const auto rename = renames ? std::pair("context." + name_of(*old), "context." + name_of(*changed))
                                : std::pair<std::string, std::string>();
    slot().workspace->document().edit("Change the context", [&](const Outline& outline) {
      const Yaml named =
          with_each(contexts(), [&](const Yaml& each) { return values_in(fresh, "." + each.key, each); });
      const Yaml values = fresh.empty() ? Yaml() : values_in(fresh, kDefault, {});
      const Yaml root = put(put(outline.root, "context", values, usual_order(nullptr)), "contexts", named);
      return renames ? with_variable_renamed(root, rename.first, rename.second) : root;
    });
  }

  void add_context() {
    const std::string name = utf8(QInputDialog::getText(this, "Add a context", "Its name, such as prod:").trimmed());
    if (!name.empty() && contexts().find(name) == nullptr) set_contexts(put(contexts(), name, model::mapping({})));
  }

  void set_contexts(const Yaml& all) {
    slot().workspace->document().edit("Change the contexts", [&](const Outline& outline) {
      return put(outline.root, "contexts", parts_of(all).empty() ? Yaml() : all, usual_order(nullptr));
    });
  }
};

}  // namespace

Control* make_context_control(const Slot& slot) { return new ContextControl(slot); }

}  // namespace millrace::designer
