// An expression parameter, compiled by the host.
#pragma once

#include <millrace/node.hpp>
#include <millrace/problems.hpp>

namespace millrace {

class Expression {
 public:
  // `columns` are those of the batches that it will be given. Its result becomes the `wanted` type, if there is one.
  Expression(const Binding& binding, Setting setting, const Schema& columns, std::optional<Type> wanted = {})
      : compiled_(binding.raw()->host->bind_expression(
            binding.raw(), setting.raw(), {borrow(columns).data(), columns.size()}, wanted ? &*wanted : nullptr)) {
    if (compiled_ == nullptr) throw Stopped{};
  }

  // Without a name.
  Field result() const { return Field::from(compiled_->result); }
  // Those that it reads.
  std::span<const std::size_t> columns() const { return {compiled_->columns, compiled_->column_count}; }

  // The result lies in scratch memory. A row that fails is null, and adds a problem.
  Column evaluate(Context context, const Batch& batch, Problems& problems) const {
    const mr_batch raw = batch.raw();
    Column result{};
    const auto add = [](void* to, std::size_t row, const char* message) {
      static_cast<Problems*>(to)->add(row, message);
    };
    if (!compiled_->evaluate(compiled_, context.raw(), &raw, &result, add, &problems)) throw Stopped{};
    return result;
  }

 private:
  const mr_expression* compiled_;
};

}  // namespace millrace
