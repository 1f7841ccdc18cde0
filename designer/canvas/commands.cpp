#include "designer/canvas/commands.hpp"

#include <QClipboard>
#include <QFileInfo>
#include <QGuiApplication>

#include "designer/core/text.hpp"
#include "model/edit/emit.hpp"
#include "model/paths.hpp"

namespace millrace::designer {

bool Commands::add(const NewNode& node) {
  if (!document_.edit("Add " + qt(node.name), [&](const Outline& outline) { return with_node(outline, node); }))
    return false;
  diagram_.select({node.name});
  return true;
}

bool Commands::add_node(const std::string& type, std::optional<Point> place, const std::optional<Link>& within) {
  const Outline& outline = document_.outline();
  const model::Descriptor* const source = within ? outline.type_of(within->source) : nullptr;
  const bool has_rows =
      source != nullptr && within->kind == Link::Kind::kData && find_named(source->outputs, within->port) != nullptr;
  return add({unused_name(outline, type), model::mapping({model::scalar(type).under("type")}), place,
              has_rows ? within : std::nullopt});
}

bool Commands::add_reader_of(const QString& path, Point place) {
  const Outline& outline = document_.outline();
  const Yaml node = node_that_reads(*outline.catalog, model::path_from(file_.folder(), utf8(path)));
  const QFileInfo file(path);
  if (!node.is_nothing()) return add({unused_name(outline, utf8(file.baseName())), node, place});
  Q_EMIT document_.refused(
      QString("No node is known to read files like %1. Add an input node, and give it the path.").arg(file.fileName()));
  return false;
}

void Commands::add_link(const Link& link) {
  document_.edit("Connect", [&](const Outline& outline) { return with_link(outline, link); });
}

void Commands::add_note(Point place) {
  const bool added = document_.edit("Add a note", [&](const Outline& outline) {
    std::vector<Note> notes = notes_of(outline.root);
    notes.push_back({place, "Note"});
    return with_notes(outline.root, notes);
  });
  if (added) diagram_.notes().back()->write();
}

void Commands::remove_selected() {
  const Selection selection = diagram_.selection();
  diagram_.clearSelection();
  document_.edit("Delete", [&](const Outline& outline) { return without(outline, selection); });
}

void Commands::copy() const {
  const Selection selection = diagram_.selection();
  if (selection.nodes.empty() && selection.notes.empty()) return;
  QGuiApplication::clipboard()->setText(qt(emit_document(copy_of(document_.outline(), selection))));
}

void Commands::paste(std::optional<Point> place) {
  insert("Paste", [] { return Yaml::parse(utf8(QGuiApplication::clipboard()->text()), "clipboard"); }, place);
}

void Commands::duplicate() {
  if (diagram_.selectedItems().isEmpty()) return;
  insert("Duplicate", [this] { return copy_of(document_.outline(), diagram_.selection()); }, std::nullopt);
}

void Commands::insert(const QString& title, const std::function<Yaml()>& copied, std::optional<Point> place) {
  const QPointF below = diagram_.itemsBoundingRect().bottomLeft() + QPointF(10, 40);
  std::set<std::string> names;
  const bool inserted = document_.edit(title, [&](const Outline& outline) {
    return with_pasted(outline, copied(), place.value_or(point_from(below)), names);
  });
  if (inserted) diagram_.select(names);
}

void Commands::tidy() {
  document_.edit("Tidy up",
                 [](const Outline& outline) { return with_positions(outline.root, automatic_layout(outline)); });
}

}  // namespace millrace::designer
