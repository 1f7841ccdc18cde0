// What the canvas shows of a job, however wrong the job is.
#pragma once

#include "model/edit/values.hpp"
#include "model/job.hpp"

namespace millrace::designer {

using model::at;
using model::outlet_name;
using model::parts_of;
using model::Path;
using model::put;
using model::Yaml;
using model::operator/;  // NOLINT(misc-unused-using-decls)

// The keys by which a node names others.
inline constexpr std::array<std::string_view, 4> kLinkKeys = {"input", "after", "after_error", "for_each"};

struct Link {
  enum class Kind : std::uint8_t { kData, kAfter, kAfterError, kForEach };

  std::string outlet() const { return outlet_name(source, port); }
  auto operator<=>(const Link&) const = default;

  std::string source;
  std::string port = "main";
  std::string target{};
  std::string input = "main";
  Kind kind = Kind::kData;
};

// From an outlet's name.
Link link_from(const std::string& outlet);

// The node with each of its links as `change` leaves it. One whose source is emptied is removed.
Yaml with_links(const Yaml& node, const model::Descriptor* type, const std::function<void(Link&)>& change);

struct Outline {
  Outline() = default;
  Outline(Yaml document, const model::Catalog& installed);

  // Null if there is none.
  const model::Node* node(const std::string& name) const;
  const model::Descriptor* type_of(const std::string& name) const;
  std::vector<Link> links_into(const std::string& name) const;

  Yaml root;
  const model::Catalog* catalog = nullptr;
  model::Job job;
  std::vector<Link> links;  // Between nodes that exist.
};

// The input that streams comes last and is shown first, unless the first is called main.
std::vector<model::Port> shown_inputs(const model::Descriptor& type);

// The keys of a job, and those of a node, in the order in which they are usually written.
Names usual_order(const model::Descriptor* type);

}  // namespace millrace::designer
