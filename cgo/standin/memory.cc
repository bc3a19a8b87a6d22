// The device's memory is the host's, behind addresses that fault when the host reads them.
#include <ATen/EmptyTensor.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/empty_like.h>
#include <c10/core/CPUAllocator.h>
#include <c10/core/CachingDeviceAllocator.h>
#include <c10/core/DeviceGuard.h>
#include <c10/core/impl/alloc_cpu.h>
#include <torch/library.h>

#include <cstring>
#include <mutex>

#include "standin.h"

namespace standin {
namespace {

constexpr c10::DispatchKeySet kDeviceKeys(c10::DispatchKey::CUDA);

// What stands before each block, so that freeing it can be counted.
struct alignas(64) Header {
  size_t bytes;
  c10::DeviceIndex device;
};

std::mutex counting;
c10::CachingAllocator::Stat held[kDevices];

void release(void *real) {
  Header *header = static_cast<Header *>(real) - 1;
  std::lock_guard lock(counting);
  held[header->device].decrease(header->bytes);
  c10::free_cpu(header);
}

void *reserve(size_t bytes) {
  auto *header = new (c10::alloc_cpu(sizeof(Header) + bytes)) Header{bytes, current_device().index()};
  std::lock_guard lock(counting);
  held[header->device].increase(bytes);
  return header + 1;
}

// A pointer's context is the real address. Unlike CUDA's allocator, this one keeps no freed block.
struct Allocator : c10::DeviceAllocator {
  c10::DataPtr allocate(size_t bytes) override {
    constexpr uintptr_t kUnmapped = 1ull << 52;
    constexpr int kNaN = 0xff;  // in every byte, so that a result shows what was read before it was written
    void *real = bytes > 0 ? reserve(bytes) : nullptr;
    if (real) std::memset(real, kNaN, bytes);
    void *unreadable = reinterpret_cast<void *>(reinterpret_cast<uintptr_t>(real) | kUnmapped);
    return {unreadable, real, release, current_device()};
  }
  void copy_data(void *, const void *, size_t) const override { TORCH_CHECK(false, "the stand-in clones no storage"); }

  c10::CachingDeviceAllocator::DeviceStats getDeviceStats(c10::DeviceIndex device) override {
    c10::CachingDeviceAllocator::DeviceStats stats;
    std::lock_guard lock(counting);
    stats.reserved_bytes[static_cast<size_t>(c10::CachingAllocator::StatType::AGGREGATE)] = held[device];
    return stats;
  }
  bool initialized() override { return true; }
  void emptyCache(c10::MempoolId_t) override {}
  void recordStream(const c10::DataPtr &, c10::Stream) override {}
  void resetAccumulatedStats(c10::DeviceIndex) override {}
  void resetPeakStats(c10::DeviceIndex) override {}
} allocator;

Tensor empty(at::IntArrayRef sizes, std::optional<at::ScalarType> type, std::optional<at::Layout>,
             std::optional<at::Device> device, std::optional<bool>, std::optional<at::MemoryFormat> format) {
  c10::OptionalDeviceGuard guard(device);
  return at::detail::empty_generic(sizes, &allocator, kDeviceKeys, c10::dtype_or_default(type), format);
}

Tensor empty_strided(at::IntArrayRef sizes, at::IntArrayRef strides, std::optional<at::ScalarType> type,
                     std::optional<at::Layout>, std::optional<at::Device> device, std::optional<bool>) {
  c10::OptionalDeviceGuard guard(device);
  return at::detail::empty_strided_generic(sizes, strides, &allocator, kDeviceKeys, c10::dtype_or_default(type));
}

// The CPU's own would read the old memory by its false address.
const Tensor &resize(const Tensor &tensor, at::IntArrayRef sizes, std::optional<at::MemoryFormat>) {
  if (tensor.sizes() == sizes) return tensor;
  const c10::Storage &storage = tensor.storage();
  size_t bytes = at::detail::computeStorageNbytesContiguous(sizes, tensor.itemsize(), tensor.storage_offset());
  if (bytes > storage.nbytes()) {
    c10::DeviceGuard guard(tensor.device());
    c10::DataPtr larger = allocator.allocate(bytes);
    if (storage.nbytes() > 0) std::memcpy(larger.get_context(), storage.data_ptr().get_context(), storage.nbytes());
    storage.set_data_ptr_noswap(std::move(larger));
    storage.set_nbytes(bytes);
  }
  tensor.unsafeGetTensorImpl()->set_sizes_contiguous(sizes);
  return tensor;
}

Tensor &copy(Tensor &to, const Tensor &from, bool non_blocking) {
  if (to.is_cpu()) {
    trace_wait("download");
  } else if (!from.is_cpu()) {
    trace("aten::copy_");
  } else if (non_blocking) {
    trace("upload");
  } else {
    trace_wait("upload");
  }
  on_host(to).copy_(on_host(from));
  return to;
}

TORCH_LIBRARY_IMPL(aten, CUDA, library) {
  c10::SetAllocator(at::kCUDA, &allocator);
  library.impl("empty.memory_format", empty);
  library.impl("empty_strided", empty_strided);
  library.impl("resize_", resize);
  library.impl("copy_", copy);
}

}  // namespace

Tensor on_host(const Tensor &tensor) {
  if (!tensor.defined() || tensor.is_cpu()) return tensor;
  c10::DataPtr real(tensor.storage().data_ptr().get_context(), at::kCPU);
  c10::Storage storage({}, tensor.storage().nbytes(), std::move(real), c10::GetCPUAllocator(), /*resizable=*/true);
  return at::empty({0}, tensor.dtype()).set_(storage, tensor.storage_offset(), tensor.sizes(), tensor.strides());
}

Tensor on_device(const Tensor &tensor) {
  if (!tensor.defined()) return tensor;
  Tensor result = at::empty_like(tensor, tensor.options().device(current_device()));
  on_host(result).copy_(tensor);
  return result;
}

}  // namespace standin
