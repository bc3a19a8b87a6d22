// libtorch's profiler, which on a GPU also records each kernel.
#include <torch/csrc/autograd/profiler_kineto.h>

#include "boundary.h"

using namespace mathtree;

MTError mt_start_profile() {
  return attempt([] {
    using namespace torch::profiler::impl;
    ProfilerConfig config(ProfilerState::KINETO);
    std::set activities{ActivityType::CPU, ActivityType::CUDA};
    torch::autograd::profiler::prepareProfiler(config, activities);
    torch::autograd::profiler::enableProfiler(config, activities);
  });
}

MTError mt_stop_profile(const char *path) {
  return attempt([&] { torch::autograd::profiler::disableProfiler()->save(path); });
}
