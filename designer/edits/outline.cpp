#include "designer/edits/outline.hpp"

#include <algorithm>

namespace millrace::designer {

Link link_from(const std::string& outlet) {
  const std::size_t dot = outlet.find('.');
  return {outlet.substr(0, dot), dot == std::string::npos ? "main" : outlet.substr(dot + 1)};
}

Yaml with_links(const Yaml& node, const model::Descriptor* type, const std::function<void(Link&)>& change) {
  const std::function<Yaml(const Yaml&, Link::Kind, const std::string&)> changed =
      [&](const Yaml& value, Link::Kind kind, const std::string& input) -> Yaml {
    if (!value.is_scalar()) {
      const Yaml all = with_each(
          value, [&](const Yaml& each) { return changed(each, kind, value.is_mapping() ? each.key : input); });
      return parts_of(all).empty() && !parts_of(value).empty() ? Yaml() : all;
    }
    const Link old = link_from(value.text);
    Link link{old.source, old.port, node.key, input, kind};
    change(link);
    if (link.source == old.source && link.port == old.port) return value;
    return link.source.empty() ? Yaml() : model::scalar(link.outlet());
  };
  const std::string first_input = type != nullptr && !type->inputs.empty() ? type->inputs[0].name : "main";
  return with_each(node, [&](const Yaml& entry) {
    const auto kind = static_cast<std::size_t>(std::ranges::find(kLinkKeys, entry.key) - kLinkKeys.begin());
    if (kind == kLinkKeys.size()) return entry;
    return changed(entry, static_cast<Link::Kind>(kind), kind == 0 ? first_input : "main");
  });
}

Outline::Outline(Yaml document, const model::Catalog& installed) : root(std::move(document)), catalog(&installed) {
  const Yaml& nodes = at(root, "nodes");
  if (!nodes.is_mapping() || parts_of(nodes).empty()) return;
  // What else the file has may be wrong.
  job = model::Job::read(root.mapping_here().with("nodes", nodes), {}, installed);
  for (const model::Node& each : job.nodes) {
    with_links(each.yaml, each.type, [&](Link& link) {
      if (job.index.contains(link.source)) links.push_back(link);
    });
  }
}

const model::Node* Outline::node(const std::string& name) const {
  const auto found = job.index.find(name);
  return found != job.index.end() ? &job.nodes[found->second] : nullptr;
}

const model::Descriptor* Outline::type_of(const std::string& name) const {
  const model::Node* const found = node(name);
  return found != nullptr ? found->type : nullptr;
}

std::vector<Link> Outline::links_into(const std::string& name) const {
  std::vector<Link> found;
  std::ranges::copy_if(links, std::back_inserter(found), [&](const Link& link) { return link.target == name; });
  return found;
}

std::vector<model::Port> shown_inputs(const model::Descriptor& type) {
  if (type.inputs.empty() || type.inputs[0].name == "main") return type.inputs;
  return {type.inputs.rbegin(), type.inputs.rend()};
}

Names usual_order(const model::Descriptor* type) {
  if (type == nullptr) return {"name", "description", "context", "contexts", "nodes", "layout"};
  Names keys = {"type", "description", "todo", "input", "after", "after_error", "for_each", "run_if", "finally"};
  for (const model::Parameter& parameter : type->parameters) keys.push_back(parameter.name);
  keys.insert(keys.end(), {"die_on_error", "statistics"});
  return keys;
}

}  // namespace millrace::designer
