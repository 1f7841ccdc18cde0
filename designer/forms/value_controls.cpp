// Controls for a single value, and for a node's links.
#include <QAction>
#include <QCheckBox>
#include <QFileDialog>

#include "designer/core/text.hpp"
#include "designer/edits/graph.hpp"
#include "designer/forms/control.hpp"
#include "designer/forms/editors.hpp"
#include "designer/look/icons.hpp"
#include "designer/look/theme.hpp"
#include "designer/look/widgets.hpp"
#include "model/paths.hpp"

namespace millrace::designer {
namespace {

template <class Widget>
class Holder : public Control {
 protected:
  Holder(const Slot& slot, Widget* held) : Control(slot), widget(held) {
    setLayout(row_of({held}));
    setFocusProxy(held);
    held->setAccessibleName(qt(slot.parameter.title));
  }

  Widget* widget;
};

Suggest completions_for(const Slot& slot) {
  return [scope = slot.scope(), kind = slot.parameter.kind] { return scope.completions(kind); };
}

class TextControl : public Holder<LineEditor> {
 public:
  explicit TextControl(const Slot& slot) : Holder(slot, new LineEditor(completions_for(slot))) {
    const Parameter& parameter = slot.parameter;
    if (Scope::has_choices(parameter))
      widget->offer([slot] { return slot.scope().choices(slot.parameter, *slot.siblings, slot.owner()); });
    if (parameter.kind == Kind::kSecret) widget->setEchoMode(QLineEdit::PasswordEchoOnEdit);
    if (parameter.kind == Kind::kPath) {
      QAction* const browse = widget->addAction(icon(icons::kOpen), QLineEdit::TrailingPosition);
      browse->setToolTip("Choose a file (Alt+Down)");
      browse->setShortcut(Qt::ALT | Qt::Key_Down);
      browse->setShortcutContext(Qt::WidgetShortcut);
      connect(browse, &QAction::triggered, this, &TextControl::choose_file);
    }
    if (parameter.default_value) widget->setPlaceholderText(qt(parameter.default_value->text));
    connect(widget, &LineEditor::committed, this, [this] { commit(utf8(widget->text())); });
  }

  // A text that has a default is shown, so that it can be emptied.
  void refresh() override {
    widget->show_text(qt(text_in(slot().owner(), slot().parameter)));
    if (may_be_empty()) widget->setPlaceholderText({});
  }

 private:
  bool may_be_empty() const { return slot().parameter.kind == Kind::kText && slot().parameter.default_value; }

  void commit(const std::string& text) {
    const bool is_default = text == text_in({}, slot().parameter) || (text.empty() && !may_be_empty());
    if (text != text_in(slot().owner(), slot().parameter)) slot().commit(is_default ? Yaml() : model::scalar(text));
    refresh();
  }

  void choose_file() {
    const Parameter& parameter = slot().parameter;
    const std::filesystem::path folder = slot().workspace->file().folder();
    const QString start = qt((folder / slot().value().text).string());
    QString kinds;
    for (const std::string& extension : parameter.extensions) kinds += " *." + qt(extension);
    kinds = (kinds.isEmpty() ? "" : "Data (" + kinds.trimmed() + ");;") + "All files (*)";
    const QString title = qt(parameter.title);
    const QString path = parameter.writes ? QFileDialog::getSaveFileName(this, title, start, kinds)
                                          : QFileDialog::getOpenFileName(this, title, start, kinds);
    if (!path.isEmpty()) commit(model::path_from(folder, utf8(path)));
  }
};

class AreaControl : public Holder<AreaEditor> {
 public:
  explicit AreaControl(const Slot& slot) : Holder(slot, new AreaEditor(completions_for(slot))) {
    if (slot.parameter.name != "description") {
      widget->setFont(code_font());
      widget->setPlaceholderText("Ctrl+Space suggests");
    }
    connect(widget, &AreaEditor::committed, this,
            [this] { this->slot().commit(model::scalar_if_any(utf8(widget->text()))); });
  }

  void refresh() override { widget->show_text(qt(text_in(slot().owner(), slot().parameter))); }
  bool is_wide() const override { return true; }
};

// A flag without a default has a third state, in which the node detects its value.
class FlagControl : public Holder<QCheckBox> {
 public:
  explicit FlagControl(const Slot& slot) : Holder(slot, new QCheckBox) {
    widget->setTristate(!slot.parameter.default_value);
    connect(widget, &QCheckBox::clicked, this, [this] {
      const std::string text = widget->checkState() == Qt::Checked ? "true" : "false";
      const bool is_unset = widget->checkState() == Qt::PartiallyChecked || text == text_in({}, this->slot().parameter);
      this->slot().commit(is_unset ? Yaml() : model::scalar(text));
      refresh();
    });
  }

  // A variable is shown beside the box.
  void refresh() override {
    const std::string text = text_in(slot().owner(), slot().parameter);
    const bool is_detected = widget->isTristate() && text.empty();
    widget->setCheckState(is_detected ? Qt::PartiallyChecked : text == "true" ? Qt::Checked : Qt::Unchecked);
    widget->setText(is_detected ? "Automatic" : text == "true" || text == "false" ? "" : plain_title(qt(text)));
  }
};

class LinkControl : public Holder<LineEditor> {
 public:
  LinkControl(const Slot& slot, Link::Kind kind, model::Port port)
      : Holder(slot, new LineEditor([] { return Suggestions(); })), kind_(kind), port_(std::move(port)) {
    widget->offer([this] { return outlets(); });
    connect(widget, &LineEditor::committed, this, &LinkControl::commit);
  }

  void refresh() override { widget->show_text(present().join(", ")); }

 private:
  bool is_own(const Link& link) const { return link.kind == kind_ && link.input == port_.name; }

  QStringList present() const {
    QStringList names;
    with_links(slot().owner(), slot().workspace->outline().type_of(slot().node), [&](const Link& link) {
      if (is_own(link)) names << qt(link.outlet());
    });
    return names;
  }

  // Where there may be many, each choice is those that there are and one more.
  Suggestions outlets() const {
    const QStringList given = port_.many ? present() : QStringList();
    const bool takes_rows = kind_ == Link::Kind::kData || kind_ == Link::Kind::kForEach;
    Suggestions found;
    for (const model::Node& node : slot().workspace->outline().job.nodes) {
      if (node.name == slot().node || node.type == nullptr) continue;
      for (const std::string& port : takes_rows ? names_of(node.type->outputs) : Names{"main"}) {
        const QString name = qt(outlet_name(node.name, port));
        if (!given.contains(name)) found.push_back({(given + QStringList{name}).join(", "), qt(node.type->title)});
      }
    }
    return found;
  }

  void commit() {
    const QStringList names = port_.many ? widget->text().split(',') : QStringList{widget->text()};
    const std::string& node = slot().node;
    slot().workspace->document().edit("Connect", [&](const Outline& outline) {
      if (outline.node(node) == nullptr) return outline.root;
      Yaml root =
          put(outline.root, Path{"nodes", node}, with_links(slot().owner(), outline.type_of(node), [&](Link& link) {
                if (is_own(link)) link.source.clear();
              }));
      for (const QString& name : names) {
        const Link from = link_from(utf8(name.trimmed()));
        if (from.source.empty()) continue;
        outline.job.node_named(from.source, "");
        root = with_link({root, *outline.catalog}, {from.source, from.port, node, port_.name, kind_});
      }
      return root;
    });
    refresh();
  }

  Link::Kind kind_;
  model::Port port_;
};

}  // namespace

Control* make_text_control(const Slot& slot) { return new TextControl(slot); }
Control* make_area_control(const Slot& slot) { return new AreaControl(slot); }
Control* make_flag_control(const Slot& slot) { return new FlagControl(slot); }
Control* make_link_control(const Slot& slot, Link::Kind kind, const model::Port& port) {
  return new LinkControl(slot, kind, port);
}

}  // namespace millrace::designer
