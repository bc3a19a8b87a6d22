// What libtorch asks of CUDA itself: how many devices there are, and which is the current one.
#include <ATen/CPUGeneratorImpl.h>
#include <ATen/detail/CUDAHooksInterface.h>
#include <c10/core/CPUAllocator.h>
#include <c10/core/impl/DeviceGuardImplInterface.h>

#include <cstdio>
#include <cstdlib>
#include <utility>

#include "standin.h"

namespace standin {
namespace {

thread_local c10::DeviceIndex current_index = 0;

// Work is done as soon as it is given, so streams and events have nothing to do.
struct Guard : c10::impl::NoOpDeviceGuardImpl<at::kCUDA> {
  c10::DeviceIndex deviceCount() const noexcept override { return kDevices; }
  c10::Device getDevice() const override { return current_device(); }
  void setDevice(c10::Device device) const override { current_index = device.index(); }
  void uncheckedSetDevice(c10::Device device) const noexcept override { current_index = device.index(); }
  c10::Device exchangeDevice(c10::Device device) const override {
    return {at::kCUDA, std::exchange(current_index, device.index())};
  }

  c10::Stream getStream(c10::Device device) const noexcept override {
    return c10::Stream(c10::Stream::DEFAULT, device);
  }
  c10::Stream exchangeStream(c10::Stream stream) const noexcept override { return stream; }
  void record(void **, const c10::Stream &, c10::DeviceIndex, c10::EventFlag) const override {}
  void block(void *, const c10::Stream &) const override {}
};

struct Hooks : at::CUDAHooksInterface {
  explicit Hooks(at::CUDAHooksArgs) { std::fputs("The GPUs are a stand-in: no figure here is a GPU's.\n", stderr); }

  void init() const override {}
  bool isBuilt() const override { return true; }
  bool isAvailable() const override { return true; }
  bool hasCUDA() const override { return true; }
  bool hasCUDART() const override { return true; }
  bool hasPrimaryContext(c10::DeviceIndex) const override { return true; }
  bool compiledWithCuDNN() const override { return !std::getenv("STANDIN_NO_CUDNN"); }
  bool supportsBFloat16RNNWithCuDNN() const override { return true; }

  c10::DeviceIndex deviceCount() const override { return kDevices; }
  void deviceSynchronize(c10::DeviceIndex) const override { trace_wait("wait"); }
  c10::Allocator *getPinnedMemoryAllocator() const override { return c10::GetCPUAllocator(); }
  const at::Generator &getDefaultGenerator(c10::DeviceIndex) const override {
    return at::detail::getDefaultCPUGenerator();
  }
};

}  // namespace

c10::Device current_device() { return {at::kCUDA, current_index}; }

}  // namespace standin

namespace at {
C10_REGISTER_GUARD_IMPL(CUDA, standin::Guard)
using CUDAHooks = standin::Hooks;  // libtorch looks for this name
REGISTER_CUDA_HOOKS(CUDAHooks);
}  // namespace at
