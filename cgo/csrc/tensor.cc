// Transfers, lifetimes, and the small operations that gotorch lacks.
#include <cmath>
#include <cstring>

#include "boundary.h"
#include "padded.h"

using namespace mathtree;

MTResult mt_upload(const void *data, int8_t dtype, const int64_t *shape, int dims, MTDevice target) {
  return produce([&] {
    // From pinned memory the copy joins the stream without waiting for the work ahead of it.
    auto options = at::dtype(static_cast<at::ScalarType>(dtype)).device(at::kCPU);
    auto host = at::empty(at::IntArrayRef(shape, dims), options.pinned_memory(device(target).is_cuda()));
    if (host.numel() > 0) std::memcpy(host.data_ptr(), data, host.nbytes());
    return host.to(device(target), host.scalar_type(), /*non_blocking=*/true);
  });
}

MTResult mt_as_floats(MTTensor uploaded) {
  return produce([&] { return tensor(uploaded).view(at::kFloat); });
}

MTResult mt_zeros(const int64_t *shape, int dims, MTDevice target) {
  return produce([&] { return at::zeros(at::IntArrayRef(shape, dims), at::dtype(at::kFloat).device(device(target))); });
}

// The result is dense and alone in its storage, which is what an archive records.
MTResult mt_to_host(MTTensor t) {
  return produce([&] {
    auto host = tensor(t).detach().cpu().contiguous();
    return host.storage().nbytes() == host.nbytes() ? host : host.clone();
  });
}

MTResult mt_alias(MTTensor t) {
  return produce([&] { return tensor(t); });
}

MTResult mt_gradient(MTTensor t) {
  return produce([&] { return tensor(t).grad().defined() ? tensor(t).grad() : at::zeros_like(tensor(t)); });
}

MTError mt_data(MTTensor host, void **data, int64_t *bytes) {
  return attempt([&] {
    TORCH_CHECK(tensor(host).scalar_type() == at::kFloat, "expected float32, got ", tensor(host).scalar_type());
    *data = tensor(host).data_ptr();
    *bytes = tensor(host).nbytes();
  });
}

MTError mt_free(MTTensor *handles, int count) {
  return attempt([&] {
    for (int i = count - 1; i >= 0; i--) delete &tensor(handles[i]);
  });
}

MTError mt_require_gradient(MTTensor t) {
  return attempt([&] { tensor(t).requires_grad_(true); });
}

MTError mt_assign(MTTensor t, MTTensor source) {
  return attempt([&] {
    TORCH_CHECK(tensor(t).sizes() == tensor(source).sizes(), "cannot assign shape ", tensor(source).sizes(),
                " to shape ", tensor(t).sizes());
    at::NoGradGuard no_grad;
    tensor(t).copy_(tensor(source));
  });
}

MTError mt_backward(MTTensor loss) {
  return attempt([&] { tensor(loss).backward(); });
}

MTResult mt_cat(MTTensor *handles, int count, int64_t dim) {
  return produce([&] { return at::cat(tensors(handles, count), dim); });
}

MTResult mt_narrow(MTTensor t, int64_t dim, int64_t start, int64_t length) {
  return produce([&] { return tensor(t).narrow(dim, start, length); });
}

MTPair mt_split(MTTensor t, int64_t rows) {
  return produce_pair([&] {
    auto parts = tensor(t).split_with_sizes({rows, tensor(t).size(0) - rows});
    return std::pair{parts[0], parts[1]};
  });
}

MTResult mt_gather(MTTensor t, int64_t dim, MTTensor index) {
  return produce([&] { return tensor(t).gather(dim, tensor(index)); });
}

MTResult mt_scale(MTTensor t, double factor) {
  return produce([&] { return tensor(t) * factor; });
}

MTResult mt_add_number(MTTensor t, double number) {
  return produce([&] { return tensor(t) + number; });
}

MTResult mt_exp(MTTensor t) {
  return produce([&] { return tensor(t).exp(); });
}

MTResult mt_log(MTTensor t) {
  return produce([&] { return tensor(t).log(); });
}

MTResult mt_sqrt(MTTensor t) {
  return produce([&] { return tensor(t).sqrt(); });
}

// The fill changes no value. It zeroes the gradient of padding, which would be NaN in a row that has nothing else.
MTResult mt_log_sum_exp(MTTensor t) {
  return produce([&] { return tensor(t).masked_fill(tensor(t) == kImpossible, kImpossible).logsumexp(-1); });
}

MTResult mt_pick(MTTensor t, MTTensor places) {
  return produce([&] {
    return padded(tensor(t).reshape({-1, 1}), tensor(places)).squeeze(2).masked_fill(tensor(places) < 0, kImpossible);
  });
}

MTResult mt_softmax(MTTensor t) {
  return produce([&] { return tensor(t).softmax(-1); });
}

MTResult mt_finite_means(MTTensor t) {
  return produce([&] {
    auto present = tensor(t) != -INFINITY;
    return at::where(present, tensor(t), 0).sum(1, /*keepdim=*/true) / present.sum(1, /*keepdim=*/true);
  });
}

MTResult mt_unit_rows(MTTensor t) {
  return produce([&] { return tensor(t) / tensor(t).norm(2, {1}, /*keepdim=*/true).clamp_min(1e-12); });
}

MTResult mt_bag_sums(MTTensor table, MTTensor rows, MTTensor starts) {
  return produce([&] { return std::get<0>(at::embedding_bag(tensor(table), tensor(rows), tensor(starts))); });
}

MTResult mt_mask_beyond(MTTensor scores, MTTensor needs, MTTensor limits) {
  return produce([&] {
    return tensor(scores).masked_fill(tensor(needs) > tensor(limits).unsqueeze(1), -INFINITY);
  });
}
