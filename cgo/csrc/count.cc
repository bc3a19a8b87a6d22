// Counts operations as a GPU would be asked for them: the outermost calls that compute or copy something.
#include <ATen/core/function_schema.h>
#include <ATen/record_function.h>

#include <atomic>
#include <string_view>

#include "boundary.h"

using namespace mathtree;

namespace {

std::atomic<int64_t> counted;
thread_local int depth = 0;

bool is_operation(std::string_view name) { return name.starts_with("aten::") || name.starts_with("mathtree::"); }

bool does_work(const at::RecordFunction &call) {
  if (std::string_view(call.name()).starts_with("aten::empty")) return false;
  auto schema = call.operator_schema();
  const c10::AliasInfo *alias = schema && !schema->returns().empty() ? schema->returns()[0].alias_info() : nullptr;
  return !alias || alias->isWrite();  // or else it is a view
}

std::unique_ptr<at::ObserverContext> enter(const at::RecordFunction &call) {
  if (is_operation(call.name()) && depth++ == 0 && does_work(call)) counted++;
  return nullptr;
}

void leave(const at::RecordFunction &call, at::ObserverContext *) { depth -= is_operation(call.name()); }

}  // namespace

MTError mt_start_counting(uint64_t *handle) {
  return attempt([&] {
    counted = 0;
    *handle = at::addThreadLocalCallback(at::RecordFunctionCallback(enter, leave));
  });
}

MTError mt_stop_counting(uint64_t handle, int64_t *operations) {
  return attempt([&] {
    at::removeCallback(handle);
    *operations = counted;
  });
}

MTError mt_count_entries(MTTensor rows, MTTensor lists, int64_t *entries) {
  return attempt([&] {
    at::DisableRecordFunctionGuard unseen;
    *entries = ((lists ? tensor(rows).index_select(0, tensor(lists)) : tensor(rows)) >= 0).sum().item<int64_t>();
  });
}
