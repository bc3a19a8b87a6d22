// Devices, threads, random seeds and the allocator.
#include <ATen/Parallel.h>
#include <ATen/detail/CUDAHooksInterface.h>
#include <c10/core/CachingDeviceAllocator.h>
#include <dlfcn.h>
#include <malloc.h>
#include <torch/cuda.h>
#include <torch/version.h>

#include <climits>
#include <csignal>
#include <cstdlib>
#include <string>

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

#include "boundary.h"

using namespace mathtree;

namespace {

// Weight decay drives unused weights into the denormal range, where many CPUs are far slower.
#ifdef __x86_64__
uint32_t float_mode() { return _mm_getcsr(); }
void set_float_mode(uint32_t mode) { _mm_setcsr(mode); }
void flush_denormals() { _mm_setcsr(_mm_getcsr() | 0x8040); }
#else
uint32_t float_mode() { return 0; }
void set_float_mode(uint32_t) {}
void flush_denormals() {}
#endif

// Every step frees what the next one allocates; handing it back to the kernel would fault each page in again.
__attribute__((constructor)) void keep_freed_pages() {
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, INT_MAX);
  mallopt(M_ARENA_MAX, 1);  // or each thread would keep pages of its own
}

// Each calling thread has an OpenMP pool of its own.
void prepare_pool(int threads) {
  thread_local int prepared = 0;
  if (prepared == threads) return;
  at::set_num_threads(threads);
  at::parallel_for(0, threads, 1, [](int64_t, int64_t) { flush_denormals(); });
  prepared = threads;
}

// cuBLAS repeats its results only with a fixed workspace, which it sizes once, when it is first used.
void set_deterministic(bool on) {
  if (on) setenv("CUBLAS_WORKSPACE_CONFIG", ":4096:8", /*overwrite=*/0);
  at::globalContext().setDeterministicAlgorithms(on, /*warn_only=*/false);
  at::globalContext().setDeterministicCuDNN(on);
  at::globalContext().setDeterministicFillUninitializedMemory(false);  // it would add a launch to each allocation
}

// NVRTC, which libtorch and cuDNN call to compile kernels, puts these handlers back by signal(). That drops their flags,
// and Go crashes when its handler runs on a goroutine's stack.
void restore_signal_flags() {
  for (int number : {SIGINT, SIGTERM}) {
    struct sigaction action;
    if (sigaction(number, nullptr, &action) != 0 || action.sa_flags & SA_ONSTACK) continue;
    if (action.sa_handler == SIG_DFL || action.sa_handler == SIG_IGN) continue;
    action.sa_flags = SA_ONSTACK | SA_SIGINFO | SA_RESTART;
    sigfillset(&action.sa_mask);
    sigaction(number, &action, nullptr);
  }
}

// Where CUDA cannot start, libtorch counts no GPUs, and says why only in a warning, and only the first time.
struct DeviceCount : c10::WarningHandler {
  DeviceCount() {
    c10::WarningUtils::WarningHandlerGuard listening(this);
    count = torch::cuda::device_count();
  }
  void process(const c10::Warning &heard) override { warning = heard.msg(); }

  int count;
  std::string warning;
};

}  // namespace

const char *mt_libtorch_version() { return TORCH_VERSION; }

bool mt_built_with_cuda() { return at::detail::getCUDAHooks().hasCUDART(); }

bool mt_has_cuda_driver() { return dlopen("libcuda.so.1", RTLD_LAZY) != nullptr; }

MTError mt_cuda_devices(int *count, const char **warning) {
  return attempt([&] {
    static const DeviceCount found;
    *count = found.count;
    *warning = found.warning.c_str();
  });
}

MTError mt_device(int cuda_index, MTDevice *result) {
  return attempt([&] {
    *result = cuda_index < 0 ? new c10::Device(at::kCPU) : new c10::Device(at::kCUDA, cuda_index);
  });
}

MTError mt_synchronize(MTDevice handle) {
  return attempt([&] {
    if (device(handle).is_cuda()) torch::cuda::synchronize(device(handle).index());
  });
}

MTError mt_peak_device_bytes(MTDevice handle, int64_t *bytes) {
  return attempt([&] {
    *bytes = 0;
    c10::DeviceAllocator *allocator = device(handle).is_cuda() ? c10::getDeviceAllocator(at::kCUDA) : nullptr;
    if (!allocator || !allocator->initialized()) return;
    constexpr auto kAllPools = static_cast<size_t>(c10::CachingAllocator::StatType::AGGREGATE);
    *bytes = allocator->getDeviceStats(device(handle).index()).reserved_bytes[kAllPools].peak;
  });
}

MTError mt_seed(uint64_t seed) {
  return attempt([&] { at::manual_seed(seed); });
}

MTError mt_enter_scope(MTSettings settings, MTThreadState *previous) {
  *previous = {at::GradMode::is_enabled(), float_mode()};
  return attempt([&] {
    prepare_pool(settings.threads);
    flush_denormals();
    at::GradMode::set_enabled(settings.gradients);
    // Without this flag, libtorch denies cuDNN's recurrent layers the tensor cores in bfloat16 too.
    at::globalContext().setAllowTF32CuDNN(settings.tf32 || settings.bfloat16);
    at::globalContext().setAllowTF32CuBLAS(settings.tf32);
    // cuDNN's attention compiles a plan for every new shape, in about a second, and nearly every batch has one.
    at::globalContext().setSDPUseCuDNN(false);
    set_deterministic(settings.deterministic);
  });
}

void mt_leave_scope(MTThreadState previous) {
  at::GradMode::set_enabled(previous.gradients);
  set_float_mode(previous.float_mode);
  restore_signal_flags();
}
