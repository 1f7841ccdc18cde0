// Edits a schema, which is built into the job or lies in a file that jobs share.
#include <QFileDialog>
#include <QMenu>

#include "designer/core/text.hpp"
#include "designer/edits/graph.hpp"
#include "designer/forms/grid.hpp"
#include "designer/look/widgets.hpp"
#include "model/paths.hpp"
#include "model/schema.hpp"

namespace millrace::designer {
namespace {

using model::scalar;

constexpr const char* kSchemaFiles = "Schemas (*.yaml *.yml)";

// A schema is a table whose rows are known by their names.
Parameter schema_table() {
  Parameter table = parameter_for("", Kind::kTable, "", "");
  table.keyed_by = "name";
  table.shorthand = "type";
  table.columns = {parameter_for("name", Kind::kText, "Name", ""), parameter_for("type", Kind::kText, "Type", ""),
                   parameter_for("format", Kind::kText, "Format", "A strftime pattern for a date, such as %d/%m/%Y."),
                   parameter_for("nullable", Kind::kFlag, "Nullable", "Otherwise a row without a value is bad.")};
  table.columns[1].choices = {"string", "int64", "decimal", "decimal(12,2)", "date",    "timestamp", "timestamptz",
                              "bool",   "int32", "int16",   "int8",          "float64", "float32",   "list<string>"};
  table.columns[3].default_value = scalar("true");
  return table;
}

class SchemaControl : public Grid {
 public:
  explicit SchemaControl(const Slot& slot) : Grid(slot), table_(schema_table()), origin_(label({}, "muted")) {
    origin_->setWordWrap(false);
    add_tool(origin_);
    QMenu* const take = add_menu("Take from");
    const model::Descriptor& type = *slot.workspace->outline().type_of(slot.node);
    take->addAction(type.inputs.empty() ? "The &data" : "The &result", this, &SchemaControl::take_from_result);
    if (!type.inputs.empty()) take->addAction("&Upstream", this, &SchemaControl::take_from_input);
    take->addAction("A data &file…", this, &SchemaControl::take_from_file);
    QMenu* const repository = add_menu("Repository");
    repository->addAction("&Use a schema file…", this, &SchemaControl::use_file);
    save_ = repository->addAction("&Save for other jobs…", this, &SchemaControl::save_to_file);
    build_in_ = repository->addAction("Make &built-in, to edit it", this, [this] { this->slot().commit(schema()); });
  }

  void refresh() override {
    const bool is_shared = slot().value().is_scalar();
    set_read_only(is_shared);
    origin_->setText(fontMetrics().elidedText(qt(slot().value().text), Qt::ElideLeft, 190));
    build_in_->setEnabled(is_shared);
    Grid::refresh();
    save_->setEnabled(!is_shared && !rows().empty());
  }

 private:
  Parameters read_columns() const override { return table_.columns; }
  TableRows read_rows() const override { return rows_of(table_, schema()); }
  std::string key_column() const override { return "name"; }

  void store(const TableRows& rows) override {
    TableRows typed = rows;
    for (Yaml& row : typed) row = row.find("type") != nullptr ? row : put(row, "type", scalar("string"));
    slot().commit(table_from(table_, typed, schema()));
  }

  QMenu* add_menu(const QString& title) {
    QToolButton* const tool = button(title + " ▾", {}, {});
    tool->setMenu(new QMenu(tool));
    tool->setPopupMode(QToolButton::InstantPopup);
    add_tool(tool);
    return tool->menu();
  }

  std::filesystem::path folder() const { return slot().workspace->file().folder(); }
  void refuse(const QString& reason) const { Q_EMIT slot().workspace->document().refused(sentence(reason)); }

  Yaml schema() const {
    const Yaml& value = slot().value();
    try {
      return value.is_scalar() ? model::load_schema_file(folder() / value.text) : value;
    } catch (const model::Mistake&) {
      return {};  // The check of the job says why.
    }
  }

  void take(const Schema& fields) {
    TableRows rows;
    for (const Field& field : fields)
      rows.push_back(model::mapping({scalar(type_name(field.type)).under("type"), scalar(field.name).under("name")}));
    slot().commit(table_from(table_, rows, {}));
  }

  void take_from_input() {
    if (const Schema* const input = slot().scope().input_columns()) return take(Schema(*input));
    refuse("The columns of the input are not known; connect it, and correct the problems before it.");
  }

  void take_from_result() {
    take_from(put(slot().workspace->outline().root, Path{"nodes", slot().node, slot().parameter.name}, {}),
              slot().node);
  }

  void take_from_file() {
    const QString path = QFileDialog::getOpenFileName(this, "Take the columns of a file", qt(folder().string()));
    if (path.isEmpty()) return;
    const Yaml reader = node_that_reads(slot().workspace->installed().catalog, model::path_from(folder(), utf8(path)));
    if (reader.is_nothing()) return refuse("No node is known to read files like that.");
    take_from(put(slot().workspace->outline().root, "nodes", model::mapping({reader.under("file")})), "file");
  }

  void take_from(const Yaml& job, const std::string& node) {
    asking_ = slot().workspace->call(
        "check", job, {}, [this, node, reason = QString()](const QString& kind, const QJsonObject& event) mutable {
          if (kind == "error" && reason.isEmpty()) reason = event["message"].toString();
          if (kind == "end")
            refuse("The columns are not known: " + (reason.isEmpty() ? "only a run finds them" : reason));
          if (kind != "columns" || event["port"] != qt(node)) return;
          asking_.reset();
          take(columns_from(event));
        });
  }

  void use_file() {
    const QString path = QFileDialog::getOpenFileName(this, "Use a schema file", qt(folder().string()), kSchemaFiles);
    if (!path.isEmpty()) slot().commit(scalar(model::path_from(folder(), utf8(path))));
  }

  // A file that is there keeps its comments.
  void save_to_file() {
    const QString usual = qt((folder() / (slot().node + ".schema.yaml")).string());
    const QString path = QFileDialog::getSaveFileName(this, "Save the schema", usual, kSchemaFiles);
    if (path.isEmpty()) return;
    try {
      const model::Source old(QFile::exists(path) ? Yaml::read(utf8(path)) : "", utf8(path));
      if (!old.value().is_nothing()) model::load_schema_file(utf8(path));
      write_file(path, old.rewritten(put(old.value(), "columns", schema())).text());
    } catch (const model::Mistake& mistake) {
      return refuse("The schema was not saved: " + qt(to_string(mistake.message())));
    }
    slot().commit(scalar(model::path_from(folder(), utf8(path))));
  }

  Parameter table_;
  QLabel* origin_;
  QAction* save_;
  QAction* build_in_;
  Child::Handle asking_;
};

}  // namespace

Control* make_schema_control(const Slot& slot) { return new SchemaControl(slot); }

}  // namespace millrace::designer
