#include "designer/core/workspace.hpp"

#include "designer/core/text.hpp"
#include "model/edit/emit.hpp"
#include "model/variables.hpp"

namespace millrace::designer {
namespace {

constexpr int kPauseMilliseconds = 60;

}  // namespace

Workspace::Workspace(const Installed& installed, const QString& path, std::string text)
    : installed_(installed), document_(installed.catalog, std::move(text)), file_(document_, path) {
  pause_.setSingleShot(true);
  pause_.callOnTimeout(this, &Workspace::check);
  connect(&document_, &Document::changed, this, [this](bool matters) {
    if (matters) outdate();
  });
  connect(&file_, &JobFile::saved, this, [this] { pause_.start(0); });
  connect(&run_, &Run::changed, this, [this, told = std::size_t{0}]() mutable {
    if (std::exchange(told, run_.problems().size()) != run_.problems().size()) Q_EMIT findings_changed();
    // It may have written what a later subjob reads.
    if (!run_.is_running()) pause_.start(0);
  });
  pause_.start(0);
}

void Workspace::choose_context(const QString& name) {
  if (std::exchange(context_, name) != name) outdate();
}

void Workspace::allow_connections() {
  if (!connects()) pause_.start(0);
  allowed_addresses_ = addresses();
}

// All that may decide where a node connects, and as whom.
Names Workspace::addresses() const {
  Names all;
  for (const model::Node& node : outline().job.nodes) {
    if (node.type == nullptr || !node.type->reads_outside()) continue;
    for (const model::Parameter& parameter : node.type->parameters) {
      if (parameter.kind != model::ParameterKind::kText && parameter.kind != model::ParameterKind::kSecret) continue;
      all.push_back(at(node.yaml, parameter.name).text);
      for (const std::string& variable : model::variables_in(all.back()))
        all.push_back(in_context("${" + variable + "}"));
    }
  }
  return all;
}

std::string Workspace::in_context(const std::string& text) const {
  constexpr std::string_view kOpening = "${context.";
  if (!text.starts_with(kOpening) || !text.ends_with('}')) return text;
  const std::string name = text.substr(kOpening.size(), text.size() - kOpening.size() - 1);
  const Yaml& chosen = at(outline().root, Path{"contexts", utf8(context_), name});
  return (chosen.is_nothing() ? at(outline().root, Path{"context", name}) : chosen).text;
}

void Workspace::start_run(const QStringList& arguments) {
  allow_connections();
  run_is_current_ = true;
  run_.start(installed_, {file_.path(), document_.text(), context_}, outline().root, arguments);
}

Problems Workspace::problems() const {
  Problems all = run_is_current_ ? run_.problems() : Problems();
  for (const Problem& problem : problems_) {
    const auto twin = std::ranges::find_if(all, [&](const Problem& other) {
      return other.from_run && other.node == problem.node && other.text == problem.text;
    });
    (twin != all.end() ? *twin : all.emplace_back()) = problem;
  }
  return all;
}

const Schema* Workspace::columns_at(const std::string& outlet) const {
  const auto found = columns_.find(outlet);
  return found != columns_.end() ? &found->second : nullptr;
}

Child::Handle Workspace::call(const QString& command, const Yaml& job, const QStringList& arguments,
                              Child::Listener listener) const {
  return Child::start(installed_, command, {file_.path(), emit_document(put(job, "layout", {})), context_}, arguments,
                      std::move(listener));
}

void Workspace::outdate() {
  if (at(outline().root, "contexts").find(utf8(context_)) == nullptr) context_.clear();
  run_is_current_ = checked_ = false;
  checking_.reset();
  pause_.start(kPauseMilliseconds);
  Q_EMIT outdated();
}

void Workspace::check() {
  const auto conclude = [this](Problems problems, KnownColumns columns) {
    problems_ = std::move(problems);
    columns_ = std::move(columns);
    checked_ = true;
    Q_EMIT findings_changed();
  };
  if (const std::optional<model::Message>& flaw = document_.flaw())
    return conclude({Problem::in_text(qt(flaw->place), qt(flaw->text))}, columns_);
  if (outline().job.nodes.empty()) return conclude({}, {});

  const JobText job{file_.path(), document_.text(), context_};
  checking_ = Child::start(installed_, "check", job, connects() ? QStringList() : QStringList{"--offline"},
                           [this, conclude, path = job.path, root = outline().root, problems = Problems(),
                            columns = KnownColumns()](const QString& kind, const QJsonObject& event) mutable {
                             if (kind == "columns") {
                               columns[utf8(event["port"].toString())] = columns_from(event);
                               notes_[event["port"].toString()] = event["notes"].toVariant().toStringList();
                             }
                             if (kind == "end")
                               conclude(std::move(problems), std::move(columns));
                             else if (const std::optional<Problem> problem = Problem::from(kind, event, root, path))
                               problems.push_back(*problem);
                           });
}

}  // namespace millrace::designer
