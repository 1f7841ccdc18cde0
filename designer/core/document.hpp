// A job's text, which is all there is to a document, and the history of its changes.
#pragma once

#include <QUndoStack>

#include "designer/edits/outline.hpp"
#include "model/edit/source.hpp"

namespace millrace::designer {

class Document : public QObject {
  Q_OBJECT

 public:
  Document(const model::Catalog& catalog, std::string text);

  const std::string& text() const { return text_; }
  // Of the last text that had no flaw.
  const Outline& outline() const { return outline_; }
  // Why the text is no YAML mapping.
  const std::optional<model::Message>& flaw() const { return flaw_; }
  QUndoStack& history() { return history_; }

  // Makes the job what `change` gives. If that throws a Mistake, this is refused and gives false.
  bool edit(const QString& title, const std::function<Yaml(const Outline&)>& change);
  // Typing within one line is one step of the history.
  enum class Origin : std::uint8_t { kTyping, kOther };
  void replace(const QString& title, const std::string& text, Origin origin);

 Q_SIGNALS:
  // Without `matters`, only the layout or the spelling has changed.
  void changed(bool matters);
  void refused(const QString& reason);

 private:
  class Splice;

  void adopt(std::string text);

  const model::Catalog& catalog_;
  std::string text_;
  std::optional<model::Source> source_;
  Outline outline_;
  std::optional<model::Message> flaw_;
  QUndoStack history_;
};

}  // namespace millrace::designer
