// The items that show a job, kept in step with its document and its run.
#pragma once

#include <QGraphicsScene>

#include "designer/canvas/link_item.hpp"
#include "designer/canvas/note_item.hpp"
#include "designer/core/workspace.hpp"
#include "designer/edits/graph.hpp"

namespace millrace::designer {

inline Point point_from(QPointF place) {
  constexpr int kGrid = 10;
  return {qRound(place.x() / kGrid) * kGrid, qRound(place.y() / kGrid) * kGrid};
}

class Diagram : public QGraphicsScene {
 public:
  explicit Diagram(Workspace& workspace);
  ~Diagram() override;

  const std::map<std::string, NodeItem*>& nodes() const { return nodes_; }
  const std::map<Link, LinkItem*>& links() const { return links_; }
  const std::vector<NoteItem*>& notes() const { return notes_; }
  // Each is null if there is none.
  NodeItem* node(const std::string& name) const;
  NodeItem* node_at(QPointF place) const;
  LinkItem* link_at(QPointF place) const;

  Selection selection() const;
  void select(const std::set<std::string>& names);
  // The one node or link that is selected, if that is all. A node stands for its main port, with no target.
  std::optional<Link> subject() const;

  // Writes down where the items lie now, and what the notes say.
  void keep_layout(const QString& title);

 protected:
  void drawBackground(QPainter* painter, const QRectF& area) override;

 private:
  void show_job();
  void show_nodes();
  void show_links();
  void show_notes();
  void show_findings();
  void join_links();

  Workspace& workspace_;
  std::map<std::string, NodeItem*> nodes_;
  std::map<Link, LinkItem*> links_;
  std::vector<NoteItem*> notes_;
  Positions positions_;
  QTimer joining_;  // Once for all the nodes that move together.
};

}  // namespace millrace::designer
