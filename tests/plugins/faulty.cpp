// A node and a function that break the rules of the interface.
#include <csignal>
#include <millrace/function.hpp>
#include <millrace/node.hpp>

namespace {

using namespace millrace;

class Faulty {
 public:
  explicit Faulty(const Binding& binding) : fault_(binding["fault"].text()), password_(binding["password"].text()) {
    Schema schema = binding.input();
    schema[0].required = true;
    if (fault_ == "range") schema[0].type = kBool;
    if (fault_ == "throw_in_bind") throw std::logic_error("a bug in bind");
    if (fault_ != "no_output") binding.output(fault_ == "unknown_output" ? "mian" : "main", schema);
  }

  void consume(Context context, const Batch& batch) const {
    const Arena scratch = context.scratch();
    std::vector<Column> columns(batch.columns.begin(), batch.columns.end());
    if (fault_ == "throw") throw std::runtime_error("cannot log in with " + password_);
    if (fault_ == "crash") std::raise(SIGKILL);
    if (fault_ == "throw_number") throw 7;
    if (fault_ == "columns") columns.pop_back();
    if (fault_ == "type") columns[0].type = kFloat64;
    if (fault_ == "range") columns[0].type = kBool;
    if (fault_ == "no_values") columns[0].values = nullptr;
    if (fault_ == "null") columns[0].nulls = scratch.filled<std::uint8_t>(batch.rows, 1).data();
    if (fault_ == "bytes") columns[1].values = scratch.filled(batch.rows, scratch.copy("\xFF")).data();
    if (fault_ == "variable") context.set_variable("UNLISTED", "1");
    context.emit(Port{fault_ == "port" ? 3 : 0}, {columns, batch.rows});
  }

  void finish(Context context) const {
    if (fault_ == "emit_in_finish") context.emit(Port{0}, {});
  }

  void commit(Context /*context*/) const {
    if (fault_ == "commit") throw std::runtime_error("the server went away");
  }

 private:
  std::string fault_;
  std::string password_;
};

struct FaultySum {
  using Input = Integer;
  struct State {};

  static void update(State& /*state*/, Integer value, const Arrival& /*arrival*/) {
    if (value == 13) throw std::runtime_error("an unlucky number");
  }
  static void merge(State& /*state*/, State& /*other*/, Memory /*memory*/) {}
  static std::optional<Integer> finalize(State& /*state*/, Arena /*scratch*/) { return INT64_MAX; }
};

Aggregate bind_faulty_sum(const FunctionCall& call) { return call.bind(FaultySum{}, kDate); }

MILLRACE_NODE(faulty, Faulty);
MILLRACE_FUNCTION(faulty_sum, bind_faulty_sum);

}  // namespace
