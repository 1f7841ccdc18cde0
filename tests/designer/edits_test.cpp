// Edits of a job's text, without a window.
#include <gmock/gmock.h>

#include <random>

#include "designer/edits/graph.hpp"
#include "model/edit/emit.hpp"
#include "tests/designer/driver.hpp"

namespace millrace::designer {
namespace {

using model::scalar;
using model::Source;

constexpr const char* kOddJob = R"(# Above all.
---
name: "odd"   # Beside the name.
x-csv: &csv
  type: csv_input
  separator: ;
context: {a: 1,
          b: two}

nodes:
  # Above one.
  one:
    <<: *csv
    path: 'it''s.csv'
    types: &types {id: !!str int32}
  "two": {<<: *csv, path: "a\"b.csv", types: *types}

  # Above merged.
  merged:
      type: survive_fields
      description: >
        Folded
        text.

      input: one
      key:
      - id      # Beside the key.
      -   output: n
          input: name
      operations: [
        {function: sum, input: x},  # Within brackets.
        {function: count},
      ]
      delimiter:
  long:
    type: filter
    input: merged
    where: id > 1
      and n is not null
  alien: {type: not_installed, input: [one, two.reject], más: ñ}
# Below all.
)";

std::string edited(const std::string& text, const Path& path, const std::string& value) {
  const Source source(text, "test");
  return source.rewritten(put(source.value(), path, Yaml::parse(value, "value"))).text();
}

TEST(Edits, KeepCommentsAndStyle) {
  EXPECT_EQ(edited("a:   1  # One.\nb: 2", {"a"}, "x"), "a:   x  # One.\nb: 2");
  EXPECT_EQ(edited("a: [1, 2]\n", {"a"}, "[1, 'x, y', 2]"), "a: [1, \"x, y\", 2]\n");
  EXPECT_EQ(edited("a:\n- 1  # One.\n# Two.\n- 2\n", {"a"}, "[2, 1]"), "a:\n# Two.\n- 2\n- 1  # One.\n");
  EXPECT_EQ(edited("a: 1\n# Stays.\nb: 2\nc: 3\n", {"b"}, ""), "a: 1\n# Stays.\nc: 3\n");
  EXPECT_EQ(edited("a:  # Stays.\n  b: 1\n", {"a"}, "2"), "a: 2  # Stays.\n");
  EXPECT_EQ(edited("a:\r\n  b: 1\r\n", {"a", "b"}, "\"x\\ny\""), "a:\r\n  b: |-\r\n    x\r\n    y\r\n");
  EXPECT_EQ(edited("# Empty.", {"a"}, "1"), "# Empty.\na: 1\n");
}

TEST(Edits, LeaveWhatAnAliasStandsForAsItWas) {
  const std::string text = "a: &x {p: 1, q: 2}\nb: *x\nc: {<<: *x, r: 3}\n";
  EXPECT_EQ(edited(text, {"c", "p"}, "5"), "a: &x {p: 1, q: 2}\nb: *x\nc: {<<: *x, p: 5, r: 3}\n");
  EXPECT_EQ(edited(text, {"c", "q"}, ""), "a: &x {p: 1, q: 2}\nb: *x\nc: {p: 1, r: 3}\n");
  EXPECT_EQ(edited(text, {"a", "p"}, "5"), "a: &x {p: 5, q: 2}\nb:\n  p: 1\n  q: 2\nc: {p: 1, q: 2, r: 3}\n");
}

Yaml with_column_renamed(const std::string& job, const KnownColumns& known = {}) {
  const Outline outline(Yaml::parse("nodes:\n  in: {type: rows, schema: {id: int32}}\n" + job, "job"),
                        installed().catalog);
  return at(with_node_changed(outline, known, "in", Yaml::parse("{type: rows, schema: {no id: int32}}", "")), "nodes");
}

std::string flow(const Yaml& value) { return emit_value(value, {.in_flow = true}).substr(1); }

TEST(Edits, CarryAColumnsNameDownstream) {
  const Yaml nodes = with_column_renamed(
      "  f: {type: formula, input: in, columns: {id: ID + 1, t: \"'id' || \\\"id\\\" || id(id)\"}}\n"
      "  other: {type: rows, schema: {id: int32}}\n"
      "  j: {type: join, input: {left: other, right: f}, key: [id]}\n"
      "  kept: {type: sort, input: j, by: [id]}\n"
      "  b: {type: batch_aggregate, input: f, sum: [id]}\n"
      "  s: {type: sort, input: b, by: [{column: id_sum, order: desc}]}\n"
      "  each: {type: rows, for_each: f, schema: {v: string}, rows: [['${f.id} $${f.id}']]}\n",
      {{"other", {{"id"}}}, {"b", {{"id_sum"}}}});
  EXPECT_EQ(at(nodes, Path{"f", "columns", "no id"}).text, "\"no id\" + 1");
  EXPECT_EQ(at(nodes, Path{"f", "columns", "t"}).text, "'id' || \"no id\" || id(\"no id\")");
  EXPECT_EQ(flow(at(nodes, Path{"j", "key"})), "[{left: id, right: no id}]");
  EXPECT_EQ(flow(at(nodes, Path{"kept", "by"})), "[id]");
  EXPECT_EQ(flow(at(nodes, Path{"s", "by"})), "[{column: no id_sum, order: desc}]");
  EXPECT_EQ(flow(at(nodes, Path{"each", "rows"})), "[[\"${f.no id} $${f.id}\"]]");
}

TEST(Edits, LeaveAConditionOnTheOtherSideOfAJoin) {
  const Yaml nodes = with_column_renamed(
      "  other: {type: rows, schema: {id: int32}}\n"
      "  j: {type: join, input: {left: other, right: in}, where: id = 1}\n",
      {{"other", {{"id"}}}});
  EXPECT_EQ(at(nodes, Path{"j", "where"}).text, "id = 1");
}

TEST(Edits, KeepValuesUnderTheirColumns) {
  const auto rows_after = [](const std::string& schema) {
    const Outline outline(Yaml::parse("nodes: {in: {type: rows, schema: {a: string, b: string}, rows: [[A, B]]}}", ""),
                          installed().catalog);
    const Yaml changed = put(outline.node("in")->yaml, "schema", Yaml::parse(schema, ""));
    return flow(at(with_node_changed(outline, {}, "in", changed), Path{"nodes", "in", "rows"}));
  };
  EXPECT_EQ(rows_after("{b: string, a: string}"), "[[B, A]]");
  EXPECT_EQ(rows_after("{b: string}"), "[[B]]");
  EXPECT_EQ(rows_after("{c: string, a: string, b: string}"), "[[null, A, B]]");
  EXPECT_EQ(rows_after("{c: string, b: string}"), "[[A, B]]");
}

TEST(Edits, FeedANewNodeAtItsFirstShownInput) {
  const Outline outline(Yaml::parse("nodes: {in: {type: rows}}", ""), installed().catalog);
  const auto input_of = [&](const std::string& type) {
    const NewNode node{.name = "next", .yaml = model::mapping({scalar(type).under("type")}), .within = Link{"in"}};
    return flow(at(with_node(outline, node), Path{"nodes", "next", "input"}));
  };
  EXPECT_EQ(input_of("match"), "{main: in}");
  EXPECT_EQ(input_of("join"), "{left: in}");
}

class RandomEditor {
 public:
  explicit RandomEditor(unsigned seed) : random_(seed) {}

  Yaml operator()(const Outline& outline) {
    const Names types = outline.catalog->nodes.names();
    const std::string type = one_of(types);
    const NewNode fresh{unused_name(outline, type), model::mapping({scalar(type).under("type")})};
    if (outline.job.nodes.empty()) return with_node(outline, fresh);
    const std::string node = one_of(outline.job.nodes).name;
    std::set<std::string> pasted;
    switch (below(10)) {
      case 0:
        return with_node(outline,
                         {fresh.name, fresh.yaml, {}, outline.links.empty() ? Link{node} : one_of(outline.links)});
      case 1:
        return without(outline, {{node}});
      case 2:
        return with_node_renamed(outline, node, unused_name(outline, text()));
      case 3:
        return with_positions(outline.root, {{node, {static_cast<int>(below(900)) - 300, 7}}});
      case 4:
        return with_pasted(outline, Yaml::parse(emit_document(copy_of(outline, {{node}})), ""), {}, pasted);
      case 5:
        return with_notes(outline.root, std::vector<Note>(below(3), {{1, 2}, text()}));
      default:
        return put(outline.root, Path{"nodes", node}, changed(outline.node(node)->yaml, 0));
    }
  }

 private:
  std::size_t below(std::size_t count) { return random_() % count; }

  template <class Items>
  const typename Items::value_type& one_of(const Items& items) {
    return items[below(items.size())];
  }

  std::string text() {
    static const Names parts = {"a",  "id", " ",    ": ", " #", "-",  "- ", "null", "~",   "'",      "\"",
                                "\\", "\n", "\t",   "{",  "}",  "[",  ",",  "*",    "&",   "|",      ">",
                                "%",  "é",  "${x}", "?",  "!",  "\r", "<<", "007",  "---", "\u00A0", "\u2028"};
    std::string made;
    for (std::size_t count = below(4); count > 0; --count) made += one_of(parts);
    return made;
  }

  Yaml value(int depth) {
    if (depth > 1 || below(2) == 0) return scalar(text());
    std::vector<Yaml> items;
    for (std::size_t count = below(4); count > 0; --count)
      items.push_back(value(depth + 1).under(text() + std::to_string(count)));
    return below(2) == 0 ? model::list(items) : model::mapping(items);
  }

  Yaml changed(const Yaml& old, int depth) {
    std::vector<Yaml> parts(parts_of(old).begin(), parts_of(old).end());
    if (parts.empty() || (depth > 0 && below(6) == 0)) return depth > 0 ? value(0) : old;
    const auto place = parts.begin() + static_cast<std::ptrdiff_t>(below(parts.size()));
    switch (below(5)) {
      case 0:
        parts.erase(place);
        break;
      case 1:
        parts.insert(place, value(0).under("k" + std::to_string(++keys_)));
        break;
      case 2:
        if (old.is_list()) std::iter_swap(place, parts.begin());
        break;
      default:
        *place = changed(*place, depth + 1).under(place->key);
    }
    return with_parts(old, parts);
  }

  std::mt19937 random_;
  int keys_ = 0;
};

TEST(Edits, AtRandomAreAllMadeAndAllUndone) {
  Names jobs = {kOddJob, utf8(QString(kOddJob).replace("\n", "\r\n")), "nodes:\n"};
  for (const char* name : {"monthly-folder", "clean-and-merge"})
    jobs.push_back(Yaml::read(utf8(sample(name) + "/job.yaml")));
  for (unsigned seed = 0; seed < 200; ++seed) {
    const std::string& original = jobs[seed % jobs.size()];
    Document document(installed().catalog, original);
    QString refusal;
    QObject::connect(&document, &Document::refused, [&](const QString& reason) { refusal = reason; });
    RandomEditor editor(seed);
    for (int step = 0; step < 25; ++step) {
      Yaml wanted;
      const bool made = document.edit("", [&](const Outline& outline) { return wanted = editor(outline); });
      if (wanted.is_nothing()) continue;
      ASSERT_TRUE(made) << "seed " << seed << ": " << utf8(refusal) << "\n"
                        << document.text() << "\nto\n"
                        << emit_document(wanted);
      ASSERT_TRUE(same(Yaml::parse(document.text(), ""), wanted, model::KeyOrder::kAny));
    }
    const std::string last = document.text();
    for (const char* comment : {"# Above all.", "# Beside the name.", "# Below all."})
      EXPECT_EQ(qt(last).contains(comment), qt(original).contains(comment));
    document.history().setIndex(0);
    ASSERT_EQ(document.text(), original);
    document.history().setIndex(document.history().count());
    ASSERT_EQ(document.text(), last);
  }
}

}  // namespace
}  // namespace millrace::designer
