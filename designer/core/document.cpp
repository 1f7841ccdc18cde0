#include "designer/core/document.hpp"

#include <algorithm>

#include "designer/core/text.hpp"

namespace millrace::designer {
namespace {

constexpr const char* kFileName = "job";

}  // namespace

class Document::Splice : public QUndoCommand {
 public:
  Splice(Document& document, const QString& title, std::string_view after, Origin origin)
      : QUndoCommand(title), document_(document), origin_(origin) {
    set(document.text_, after);
  }

  void redo() override { document_.adopt(std::string(document_.text_).replace(offset_, removed_.size(), inserted_)); }
  void undo() override { document_.adopt(undone(document_.text_)); }

  int id() const override { return origin_ == Origin::kTyping && !has_line_break() ? 1 : -1; }

  bool mergeWith(const QUndoCommand* command) override {
    const auto& later = *static_cast<const Splice*>(command);
    if (later.offset_ > offset_ + inserted_.size() || later.offset_ + later.removed_.size() < offset_) return false;
    set(undone(later.undone(document_.text_)), document_.text_);
    return true;
  }

 private:
  void set(std::string_view before, std::string_view after) {
    offset_ = static_cast<std::size_t>(std::ranges::mismatch(before, after).in1 - before.begin());
    before.remove_prefix(offset_);
    after.remove_prefix(offset_);
    const auto tail = static_cast<std::size_t>(
        std::mismatch(before.rbegin(), before.rend(), after.rbegin(), after.rend()).first - before.rbegin());
    removed_ = before.substr(0, before.size() - tail);
    inserted_ = after.substr(0, after.size() - tail);
  }

  std::string undone(std::string text) const { return text.replace(offset_, inserted_.size(), removed_); }
  bool has_line_break() const { return (removed_ + inserted_).contains('\n'); }

  Document& document_;
  Origin origin_;
  std::size_t offset_ = 0;
  std::string removed_;
  std::string inserted_;
};

Document::Document(const model::Catalog& catalog, std::string text) : catalog_(catalog), outline_({}, catalog) {
  adopt(std::move(text));
}

bool Document::edit(const QString& title, const std::function<Yaml(const Outline&)>& change) {
  try {
    if (flaw_) throw model::Mistake("", "the YAML has an error; correct that first");
    const Yaml wanted = change(outline_);
    if (same(wanted, outline_.root)) return true;
    source_ = source_->rewritten(wanted);
  } catch (const model::Mistake& mistake) {
    Q_EMIT refused(sentence(mistake.what()) + '.');
    return false;
  }
  replace(title, source_->text(), Origin::kOther);
  return true;
}

void Document::replace(const QString& title, const std::string& text, Origin origin) {
  if (text != text_) history_.push(new Splice(*this, title, text, origin));
}

void Document::adopt(std::string text) {
  text_ = std::move(text);
  const Yaml before = put(outline_.root, "layout", {});
  const bool had_flaw = std::exchange(flaw_, std::nullopt).has_value();
  try {
    if (!source_ || source_->text() != text_) source_ = model::Source(text_, kFileName);
    source_->value().entries("a job");
    at(source_->value(), "nodes").entries("nodes");
    outline_ = Outline(source_->value(), catalog_);
  } catch (const model::Mistake& mistake) {
    flaw_ = mistake.message();
  }
  Q_EMIT changed(flaw_ || had_flaw || !same(before, put(outline_.root, "layout", {})));
}

}  // namespace millrace::designer
