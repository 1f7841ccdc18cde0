// What a user does to the nodes of a diagram. Each is one step of the document's history.
#pragma once

#include "designer/canvas/diagram.hpp"

namespace millrace::designer {

class Commands {
 public:
  Commands(Workspace& workspace, Diagram& diagram)
      : document_(workspace.document()), file_(workspace.file()), diagram_(diagram) {}

  // Each gives whether it added a node, which is then selected.
  bool add_node(const std::string& type, std::optional<Point> place, const std::optional<Link>& within);
  bool add_reader_of(const QString& path, Point place);

  void add_link(const Link& link);
  void add_note(Point place);
  void remove_selected();
  void copy() const;
  // Without a place, below all that there is.
  void paste(std::optional<Point> place);
  void duplicate();
  void tidy();

 private:
  bool add(const NewNode& node);
  void insert(const QString& title, const std::function<Yaml()>& copied, std::optional<Point> place);

  Document& document_;
  const JobFile& file_;
  Diagram& diagram_;
};

}  // namespace millrace::designer
