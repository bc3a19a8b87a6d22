// The choice among CUDA's attentions. The plain one always computes, but what would be slow on a GPU is an error here.
#include <ATen/Context.h>
#include <ATen/SDPBackend.h>
#include <ATen/native/transformers/attention.h>
#include <torch/library.h>

#include "standin.h"

namespace standin {
namespace {

int64_t choose_attention(const Tensor &queries, const Tensor &, const Tensor &values, OptionalTensor, double, bool,
                         std::optional<double>, bool) {
  if (queries.scalar_type() == at::kBFloat16) {
    TORCH_CHECK(!at::globalContext().userEnabledCuDNNSDP(), "cuDNN's attention would compile a plan for every shape");
    TORCH_CHECK(queries.size(-1) % 8 == 0 && values.size(-1) % 8 == 0, "no fused attention takes bfloat16 of widths ",
                queries.size(-1), " and ", values.size(-1));
  }
  return static_cast<int64_t>(at::SDPBackend::math);
}

TORCH_LIBRARY_IMPL(aten, CUDA, ) { at::native::_fused_sdp_choice_stub.set_cuda_dispatch_ptr(choose_attention); }

}  // namespace
}  // namespace standin
