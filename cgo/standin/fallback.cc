// Every operation with no kernel of its own here: it checks devices as CUDA does, and runs the CPU's kernel.
#include <c10/core/DeviceGuard.h>
#include <torch/library.h>

#include <csignal>
#include <mutex>
#include <set>

#include "standin.h"

namespace standin {
namespace {

constexpr c10::DispatchKeySet kHostKeys(c10::DispatchKey::CPU);

// The host needs a value from the device to finish these: their result, or its size.
const std::set<std::string> kWaiting = {
    "aten::_local_scalar_dense", "aten::equal",   "aten::nonzero",  "aten::masked_select",
    "aten::bincount",            "aten::_unique", "aten::_unique2", "aten::unique_consecutive",
};

// Replaces each tensor of a value, which may be a list.
c10::IValue map_tensors(const c10::IValue &value, c10::function_ref<Tensor(const Tensor &)> change) {
  if (value.isTensor()) return change(value.toTensor());
  if (!value.isList()) return value;
  auto list = value.toList().copy();
  for (size_t i = 0; i < list.size(); i++) list.set(i, map_tensors(list.get(i), change));
  return list;
}

bool is_written(const c10::Argument &argument) { return argument.alias_info() && argument.alias_info()->isWrite(); }

// CUDA takes two sorts of CPU tensor: a scalar that a pointwise operation reads, and an index, which it must upload.
void check_host_tensor(const c10::OperatorHandle &op, const c10::Argument &argument, const Tensor &tensor) {
  bool scalar = tensor.dim() == 0 && op.hasTag(at::Tag::pointwise) && !is_written(argument);
  bool index = op.schema().name() == "aten::index" && argument.name() == "indices";
  TORCH_CHECK(scalar || index, op.schema().name(), " got a CPU tensor as ", argument.name());
  if (tensor.dim() > 0) trace_wait("index from host");
}

std::optional<c10::Device> common_device(const c10::OperatorHandle &op, at::ArrayRef<c10::IValue> arguments) {
  std::optional<c10::Device> device;
  for (size_t i = 0; i < arguments.size(); i++) {
    map_tensors(arguments[i], [&](const Tensor &tensor) {
      if (tensor.is_cuda()) {
        TORCH_CHECK(!device || device == tensor.device(), op.schema().name(), " got tensors of two GPUs");
        device = tensor.device();
      } else if (tensor.defined()) {
        check_host_tensor(op, op.schema().arguments()[i], tensor);
      }
      return tensor;
    });
  }
  return device;
}

// These change only how a tensor sees its memory, so the CPU's kernel can take the device's tensor.
bool is_view(const c10::FunctionSchema &schema) {
  auto &returns = schema.returns();
  return schema.name() == "aten::set_" || (!returns.empty() && returns[0].alias_info() && !is_written(returns[0]));
}

// The result of an in-place or out= operation is its own argument, which the CPU's kernel may have resized.
Tensor written_argument(const c10::FunctionSchema &schema, at::ArrayRef<c10::IValue> arguments,
                        const c10::AliasInfo &alias, const Tensor &result) {
  auto &declared = schema.arguments();
  auto found = std::ranges::find_if(declared, [&](auto &a) { return a.alias_info() && *a.alias_info() == alias; });
  const Tensor &argument = arguments.at(found - declared.begin()).toTensor();
  if (argument.sizes() != result.sizes()) {
    Tensor values = result.clone();  // resizing may free the memory under result
    on_host(argument.resize_(values.sizes())).copy_(values);
  }
  return argument;
}

// What NVRTC leaves behind when it has compiled a kernel: the same handlers, without their flags.
void drop_signal_flags() {
  for (int number : {SIGINT, SIGTERM}) {
    struct sigaction action;
    sigaction(number, nullptr, &action);
    std::signal(number, action.sa_handler);
  }
}

void run_on_host(const c10::OperatorHandle &op, torch::jit::Stack *stack) {
  static std::once_flag compiled;
  std::call_once(compiled, drop_signal_flags);
  const c10::FunctionSchema &schema = op.schema();
  auto arguments = torch::jit::last(*stack, schema.arguments().size()).vec();
  c10::OptionalDeviceGuard guard(common_device(op, arguments));
  if (is_view(schema)) return op.redispatchBoxed(kHostKeys, stack);
  (kWaiting.contains(schema.name()) ? trace_wait : trace)(schema.name());

  torch::jit::Stack host_arguments;
  for (auto &argument : arguments) host_arguments.push_back(map_tensors(argument, on_host));
  shuffle_terms(schema.name(), host_arguments);
  auto results = host_arguments;  // a copy: a kernel with two out arguments refers to them after popping them
  op.redispatchBoxed(kHostKeys, &results);

  torch::jit::drop(*stack, arguments.size());
  for (size_t i = 0; i < results.size(); i++) {
    const c10::AliasInfo *alias = schema.returns()[i].alias_info();
    stack->push_back(alias ? written_argument(schema, arguments, *alias, results[i].toTensor())
                           : map_tensors(results[i], on_device));
  }
}

TORCH_LIBRARY_IMPL(_, CUDA, library) { library.fallback(torch::CppFunction::makeFromBoxedFunction<&run_on_host>()); }

}  // namespace
}  // namespace standin
