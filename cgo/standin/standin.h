// The stand-in fills the empty CUDA slots of a CPU-only libtorch, so that a program that preloads it sees two GPUs.
#pragma once

#include <ATen/core/Tensor.h>
#include <ATen/core/ivalue.h>

#include <span>
#include <string_view>

namespace standin {

using at::Tensor;
using OptionalTensor = const std::optional<Tensor> &;

constexpr c10::DeviceIndex kDevices = 2;

// The GPU on which this thread allocates.
c10::Device current_device();

// The memory of a tensor on the device, as a CPU tensor. Any other tensor is returned as it is.
Tensor on_host(const Tensor &tensor);

// A copy on the current device, which the trace does not count.
Tensor on_device(const Tensor &tensor);

// Each adds a line to the file STANDIN_TRACE.
void trace(std::string_view operation);
void trace_wait(std::string_view operation);

// Under STANDIN_UNORDERED, reorders the terms of a sum that CUDA would add by atomics. The arguments are the host's.
void shuffle_terms(std::string_view operation, std::span<c10::IValue> arguments);

}  // namespace standin
