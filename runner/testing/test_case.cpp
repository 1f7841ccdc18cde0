#include "runner/testing/test_case.hpp"

#include <fmt/format.h>

#include <fstream>

#include "runner/temporary_folder.hpp"
#include "runner/testing/rows.hpp"
#include "runtime/run.hpp"

namespace millrace::runner {
namespace {

namespace fs = std::filesystem;
using model::Mistake;
using model::Yaml;

constexpr std::string_view kTestedNode = "tested";

void write_file(const fs::path& path, std::string_view text) {
  fs::create_directories(path.parent_path());
  if (!(std::ofstream(path) << text << std::flush)) throw_errno("write", path.string());
}

// The messages and the notes of a run.
struct Transcript : runtime::Observer {
  void message(const model::Message& message) override { text += to_string(message) + "\n"; }

  void show(const std::string& lines, bool /*stdout_is_taken*/) override { text += lines; }

  void subjob_ended(const std::vector<runtime::NodeReport>& nodes, Outcome /*outcome*/) override {
    for (const runtime::NodeReport& node : nodes) {
      for (const std::string& note : node.notes) text += note + "\n";
      for (const auto& [name, value] : node.all_variables()) variables[node.name + "." + name] = value;
    }
  }

  std::string text;
  std::map<std::string, std::string> variables;
};

class Trial {
 public:
  Trial(const Library& library, const Yaml& test)
      : library_(library), test_(test), beside_test_(fs::path(*test.position.file).parent_path()) {
    test.allow_only(
        {"name", "node", "job", "context", "set", "files", "given", "expect", "written", "variables", "says", "error"},
        "a case");
    if ((test.find("node") == nullptr) == (test.find("job") == nullptr))
      throw Mistake(test.place(), "a case needs either node or job");
    const Names checks = {"expect", "written", "variables", "says", "error"};
    if (std::ranges::none_of(checks, [&](const std::string& key) { return test.find(key) != nullptr; })) {
      throw Mistake(test.place(), fmt::format("this case checks nothing; add {}", fmt::join(checks, " or ")));
    }
    for (const Yaml& file : test.entries_at("files")) {
      const Yaml* const source = file.find("copy");
      write_file(own_file(file), source != nullptr ? File::open(beside_test_ / source->scalar("copy")).read(SIZE_MAX)
                                                   : file.scalar("a file"));
    }
  }

  std::string run(runtime::Options options) {
    options.context.name = test_.text_or("context");
    for (const Yaml& entry : test_.entries_at("set"))
      options.context.assignments.push_back(entry.key + "=" + entry.scalar("set"));
    const model::Job job = read_job();
    const std::vector<Yaml> expected = by_port("expect", "main");
    std::vector<runtime::Probe> probes;
    probes.reserve(expected.size());
    for (const Yaml& rows : expected) probes.push_back({job.rows_at(qualified(rows.key), rows.place())});
    if (probes.empty()) probe_all_results(job, probes);

    runtime::Process process(library_, options);
    runtime::Session session(process, job, options.context, transcript_);
    const bool failed = (is_users_job() ? rehearse(session, probes) : execute(session, probes)) != Outcome::kSucceeded;
    if (failed != (test_.find("error") != nullptr))
      return failed ? transcript_.text : "expected an error, but the run succeeded\n";

    std::string problems = unsaid("error") + unsaid("says") + wrong_variables() + wrong_files();
    for (std::size_t i = 0; i < expected.size() && !failed; ++i) {
      const std::string found = difference(TestRows::parse(expected[i]), probes[i]);
      if (!found.empty()) problems += expected[i].key + ": " + found;
    }
    return problems;
  }

 private:
  // Such a job lies among real data, so nothing of it is committed.
  bool is_users_job() const { return test_.find("job") != nullptr && test_.require("job").is_scalar(); }

  std::string qualified(const std::string& name) const {
    return test_.find("node") != nullptr ? fmt::format("{}.{}", kTestedNode, name) : name;
  }

  // For a node, rows on their own belong to its usual port.
  std::vector<Yaml> by_port(std::string_view key, const std::string& usual) const {
    const Yaml* const value = test_.find(key);
    if (value != nullptr && !value->is_mapping() && test_.find("node") != nullptr) return {value->under(usual)};
    return {test_.entries_at(key).begin(), test_.entries_at(key).end()};
  }

  static void probe_all_results(const model::Job& job, std::vector<runtime::Probe>& probes) {
    for (std::size_t node = 0; node < job.nodes.size(); ++node) {
      const model::Descriptor* const type = job.nodes[node].type;
      if (type != nullptr && !type->outputs.empty()) probes.push_back({{node, 0}});
    }
  }

  // A csv_input that gives the rows. It keeps what `replaced` says about its columns, and when it runs.
  Yaml source_of(const Yaml& csv, const Yaml& replaced) {
    const TestRows rows = TestRows::parse(csv);
    const fs::path path = folder_.path() / "given" / fmt::format("rows{}.csv", ++sources_);
    write_file(path, rows.to_csv());
    Yaml source = csv.mapping_here().with("type", csv.text_here("csv_input")).with("path", csv.text_here(path));
    Names kept = {"after", "after_error", "run_if", "for_each", "finally", "statistics"};
    Yaml types = csv.mapping_here();
    for (std::size_t i = 0; i < rows.names.size(); ++i) {
      if (const std::optional<Type> type = rows.types[i])
        types = types.with(rows.names[i], csv.text_here(type_name(*type)));
    }
    if (types.entries("").empty()) kept.insert(kept.end(), {"schema", "types"});
    if (!types.entries("").empty()) source = source.with("types", types);
    for (const std::string& key : kept) {
      if (const Yaml* value = replaced.find(key)) source = source.with(key, *value);
    }
    return source.with("separator", csv.text_here(",")).with("escape_formulas", csv.text_here("false"));
  }

  Yaml job_around(const Yaml& node) {
    const model::Descriptor* const type = library_.catalog().nodes.find(node.text_or("type"));
    Yaml nodes = node.mapping_here();
    Yaml inputs = node.mapping_here();
    for (const Yaml& port :
         by_port("given", type != nullptr && !type->inputs.empty() ? type->inputs[0].name : "main")) {
      std::vector<Yaml> names;
      for (const Yaml& rows : port.list()) {
        const std::string name =
            (port.key == "main" ? "given" : port.key) + (port.is_list() ? std::to_string(names.size() + 1) : "");
        nodes = nodes.with(name, source_of(rows, {}));
        names.push_back(rows.text_here(name));
      }
      inputs = inputs.with(port.key, port.list_here(std::move(names)));
    }
    nodes = nodes.with(kTestedNode, inputs.entries("").empty() ? node : node.with("input", inputs));
    return node.mapping_here().with("nodes", nodes);
  }

  model::Job read_job() {
    if (const Yaml* node = test_.find("node"))
      return model::Job::read(job_around(*node), folder_.path(), library_.catalog());
    const fs::path path = beside_test_ / test_.require("job").text;
    const Yaml job = is_users_job() ? Yaml::load(path) : test_.require("job");
    Yaml nodes = job.require("nodes");
    for (const Yaml& rows : test_.entries_at("given")) {
      if (nodes.find(rows.key) == nullptr) throw unknown_key(rows, nodes.keys(), "node");
      nodes = nodes.with(rows.key, source_of(rows, nodes.require(rows.key)));
    }
    return model::Job::read(job.with("nodes", nodes), is_users_job() ? path.parent_path() : folder_.path(),
                            library_.catalog());
  }

  std::string unsaid(std::string_view key) const {
    for (const std::string& words : test_.texts(key)) {
      if (transcript_.text.contains(words)) continue;
      return fmt::format("expected a message with {}, but got:\n{}", in_quotes(words), transcript_.text);
    }
    return "";
  }

  std::string wrong_variables() const {
    std::string problems;
    for (const Yaml& entry : test_.entries_at("variables")) {
      const auto found = transcript_.variables.find(qualified(entry.key));
      if (found != transcript_.variables.end() && found->second == entry.scalar(entry.key)) continue;
      problems += fmt::format("{} is {}, not {}\n", entry.key,
                              found != transcript_.variables.end() ? in_quotes(found->second) : "not set",
                              in_quotes(entry.text));
    }
    return problems;
  }

  fs::path own_file(const Yaml& entry) const {
    const fs::path name = fs::path(entry.key).lexically_normal();
    if (!name.empty() && name.is_relative() && *name.begin() != "..") return folder_.path() / name;
    throw Mistake(entry.key_place(),
                  fmt::format("{} lies outside the case's own folder; give a plain name", in_quotes(entry.key)));
  }

  std::string wrong_files() const {
    std::string problems;
    for (const Yaml& entry : test_.entries_at("written")) {
      if (is_users_job())
        throw Mistake(entry.key_place(), "a job file under test writes nothing; expect rows at its output node");
      const fs::path path = own_file(entry);
      std::string found =
          fs::exists(path) == entry.is_null() ? (entry.is_null() ? "it exists\n" : "it was not written\n") : "";
      if (found.empty() && !entry.is_null())
        found = difference(entry.scalar("a file"), File::open(path).read(SIZE_MAX));
      if (!found.empty()) problems += entry.key + ": " + found;
    }
    return problems;
  }

  const Library& library_;
  const Yaml& test_;
  fs::path beside_test_;
  TemporaryFolder folder_;
  std::size_t sources_ = 0;
  Transcript transcript_;
};

}  // namespace

std::string run_case(const Library& library, const Yaml& test, runtime::Options options) {
  try {
    return Trial(library, test).run(std::move(options));
  } catch (const Mistake& mistake) {
    return to_string(mistake.message()) + "\n";
  } catch (const std::system_error& error) {
    return std::string(error.what()) + "\n";
  }
}

}  // namespace millrace::runner
