#include "designer/canvas/diagram.hpp"

#include <QPainter>

#include "designer/core/text.hpp"
#include "designer/look/theme.hpp"

namespace millrace::designer {
namespace {

template <class Item>
Item* first_of(const QList<QGraphicsItem*>& items) {
  for (QGraphicsItem* item : items) {
    if (auto* const found = dynamic_cast<Item*>(item)) return found;
  }
  return nullptr;
}

}  // namespace

Diagram::Diagram(Workspace& workspace) : workspace_(workspace) {
  setItemIndexMethod(NoIndex);
  joining_.setSingleShot(true);
  joining_.callOnTimeout(this, &Diagram::join_links);
  connect(&workspace.document(), &Document::changed, this, &Diagram::show_job);
  connect(&workspace, &Workspace::findings_changed, this, &Diagram::show_findings);
  connect(&workspace.run(), &Run::changed, this, &Diagram::show_findings);
  show_job();
}

Diagram::~Diagram() {
  blockSignals(true);
  clear();
}

NodeItem* Diagram::node(const std::string& name) const {
  const auto found = nodes_.find(name);
  return found != nodes_.end() ? found->second : nullptr;
}

NodeItem* Diagram::node_at(QPointF place) const { return first_of<NodeItem>(items(place)); }
LinkItem* Diagram::link_at(QPointF place) const { return first_of<LinkItem>(items(place)); }

Selection Diagram::selection() const {
  Selection chosen;
  for (QGraphicsItem* item : selectedItems()) {
    if (const auto* const node = dynamic_cast<NodeItem*>(item)) {
      chosen.nodes.insert(node->name());
    } else if (const auto* const link = dynamic_cast<LinkItem*>(item)) {
      chosen.links.insert(link->link());
    } else {
      chosen.notes.insert(static_cast<std::size_t>(std::ranges::find(notes_, item) - notes_.begin()));
    }
  }
  return chosen;
}

void Diagram::select(const std::set<std::string>& names) {
  {
    const QSignalBlocker quiet(this);
    clearSelection();
    for (const std::string& name : names) {
      if (NodeItem* const item = node(name)) item->setSelected(true);
    }
  }
  Q_EMIT selectionChanged();
}

std::optional<Link> Diagram::subject() const {
  const Selection chosen = selection();
  if (chosen.nodes.size() == 1) return Link{*chosen.nodes.begin()};
  if (chosen.nodes.empty() && chosen.links.size() == 1) return *chosen.links.begin();
  return std::nullopt;
}

void Diagram::keep_layout(const QString& title) {
  Positions positions = positions_;
  for (auto& [name, point] : positions) {
    if (const QPointF now = nodes_.at(name)->pos(); now != QPointF(point.x, point.y)) point = point_from(now);
  }
  const std::vector<Note> written = notes_of(workspace_.outline().root);
  std::vector<Note> notes;
  for (const NoteItem* note : notes_) {
    const Point now{qRound(note->x()), qRound(note->y())};
    const bool has_moved = !std::ranges::contains(written, now, &Note::at);
    if (!note->toPlainText().isEmpty())
      notes.push_back({has_moved ? point_from(note->pos()) : now, utf8(note->toPlainText())});
  }
  const std::string before = workspace_.document().text();
  workspace_.document().edit(title, [&](const Outline& outline) {
    return with_notes(positions == positions_ ? outline.root : with_positions(outline.root, positions), notes);
  });
  if (workspace_.document().text() == before) show_job();
}

void Diagram::show_job() {
  const auto selected = [this] {
    const Selection chosen = selection();
    return std::pair(chosen.nodes, chosen.links);
  };
  const auto before = selected();
  {
    const QSignalBlocker quiet(this);
    show_nodes();
    show_links();
    show_notes();
    show_findings();
  }
  if (selected() != before) Q_EMIT selectionChanged();
}

void Diagram::show_nodes() {
  const Outline& outline = workspace_.outline();
  std::erase_if(nodes_, [&](const auto& entry) {
    const bool stays =
        outline.node(entry.first) != nullptr && outline.type_of(entry.first) == entry.second->descriptor();
    if (!stays) delete entry.second;
    return !stays;
  });
  positions_ = positions_of(outline);
  for (const model::Node& node : outline.job.nodes) {
    NodeItem*& item = nodes_[node.name];
    if (item == nullptr) {
      addItem(item = new NodeItem(node.name, node.type));
      item->moved = [this] { joining_.start(0); };
    }
    item->setPos(positions_[node.name].x, positions_[node.name].y);
    item->show_settings(node.yaml);
  }
}

void Diagram::show_links() {
  const std::set<Link> wanted(workspace_.outline().links.begin(), workspace_.outline().links.end());
  std::erase_if(links_, [&](const auto& entry) {
    if (!wanted.contains(entry.first)) delete entry.second;
    return !wanted.contains(entry.first);
  });
  for (const Link& link : wanted) {
    if (LinkItem*& item = links_[link]; item == nullptr) addItem(item = new LinkItem(link));
  }
  join_links();
}

void Diagram::show_notes() {
  const std::vector<Note> notes = notes_of(workspace_.outline().root);
  for (; notes_.size() > notes.size(); notes_.pop_back()) delete notes_.back();
  while (notes_.size() < notes.size()) {
    addItem(notes_.emplace_back(
        new NoteItem([this] { QTimer::singleShot(0, this, [this] { keep_layout("Write a note"); }); })));
  }
  for (std::size_t i = 0; i < notes.size(); ++i) {
    notes_[i]->setPos(notes[i].at.x, notes[i].at.y);
    if (notes_[i]->toPlainText() != qt(notes[i].text)) notes_[i]->setPlainText(qt(notes[i].text));
  }
}

void Diagram::show_findings() {
  std::map<std::string, Problems> problems;
  for (const Problem& problem : workspace_.problems()) problems[problem.node].push_back(problem);
  const Run& run = workspace_.run();
  for (const auto& [name, item] : nodes_) {
    const NodeRun* const done = run.node(name);
    item->show_status({std::move(problems[name]), done != nullptr ? std::optional(done->state) : std::nullopt});
  }
  for (const auto& [link, item] : links_) {
    const NodeRun* const source = run.node(link.source);
    item->show_flow(source != nullptr && source->ports.contains(link.port) ? &source->ports.at(link.port) : nullptr);
  }
}

void Diagram::join_links() {
  joining_.stop();
  for (const auto& [link, item] : links_) item->join(*nodes_.at(link.source), *nodes_.at(link.target));
  update();
}

void Diagram::drawBackground(QPainter* painter, const QRectF& area) {
  constexpr double kMargin = 16;
  const Theme& look = theme();
  painter->fillRect(area, look.canvas);
  const model::Job& job = workspace_.outline().job;
  QColor shade = look.accent;
  shade.setAlphaF(0.06F);
  painter->setPen(Qt::NoPen);
  painter->setBrush(shade);
  for (const model::SubjobPlan& subjob : job.subjobs) {
    QRectF bounds;
    for (const std::size_t index : subjob.nodes) bounds |= nodes_.at(job.nodes[index].name)->card();
    painter->drawRoundedRect(bounds.adjusted(-kMargin, -kMargin, kMargin, kMargin), 14, 14);
  }
}

}  // namespace millrace::designer
