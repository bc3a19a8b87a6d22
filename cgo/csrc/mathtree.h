// The operations that mathtree adds to gotorch, behind a plain C interface.
// No function lets an exception out: each returns its message, for gotorch's FreeString to free.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef void *MTTensor;  // at::Tensor*, as in gotorch
typedef void *MTDevice;  // c10::Device*, as in gotorch
typedef void *MTScript;
typedef const char *MTError;

typedef struct {
  MTTensor tensor;
  MTError error;
} MTResult;

typedef struct {
  MTTensor first, second;
  MTError error;
} MTPair;

// How an operation is computed: by our CPU kernels or by libtorch's, and with large products in bfloat16 or not.
typedef struct {
  bool fused, bfloat16;
  bool packs_all;  // a fused route packs the factors of every product, and leaves none to libtorch's BLAS
  uint8_t kernel;  // the last of packed.h that it may use
} MTRoute;

// The settings of the calling thread that a scope changes.
typedef struct {
  bool gradients;
  uint32_t float_mode;
} MTThreadState;

// What a scope asks of libtorch. The last three are process-wide, and concern CUDA alone.
typedef struct {
  int threads;
  bool gradients, tf32, bfloat16, deterministic;
} MTSettings;

// runtime.cc
const char *mt_libtorch_version(void);
bool mt_built_with_cuda(void);
bool mt_has_cuda_driver(void);
MTError mt_cuda_devices(int *count, const char **warning);  // libtorch's own words on why there is none, or ""
MTError mt_device(int cuda_index, MTDevice *device);  // -1 is the CPU
MTError mt_synchronize(MTDevice device);
MTError mt_peak_device_bytes(MTDevice device, int64_t *bytes);  // 0 for the CPU
MTError mt_seed(uint64_t seed);
MTError mt_enter_scope(MTSettings settings, MTThreadState *previous);
void mt_leave_scope(MTThreadState previous);

// tensor.cc
MTResult mt_upload(const void *data, int8_t dtype, const int64_t *shape, int dims, MTDevice device);
MTResult mt_as_floats(MTTensor uploaded);
MTResult mt_zeros(const int64_t *shape, int dims, MTDevice device);
MTResult mt_to_host(MTTensor t);
MTResult mt_alias(MTTensor t);
MTResult mt_gradient(MTTensor t);
MTError mt_data(MTTensor host, void **data, int64_t *bytes);
MTError mt_free(MTTensor *tensors, int count);
MTError mt_require_gradient(MTTensor t);
MTError mt_assign(MTTensor t, MTTensor source);
MTError mt_backward(MTTensor loss);
MTResult mt_cat(MTTensor *tensors, int count, int64_t dim);
MTResult mt_narrow(MTTensor t, int64_t dim, int64_t start, int64_t length);
MTPair mt_split(MTTensor t, int64_t rows);
MTResult mt_gather(MTTensor t, int64_t dim, MTTensor index);
MTResult mt_scale(MTTensor t, double factor);
MTResult mt_add_number(MTTensor t, double number);
MTResult mt_exp(MTTensor t);
MTResult mt_log(MTTensor t);
MTResult mt_sqrt(MTTensor t);
MTResult mt_log_sum_exp(MTTensor t);
MTResult mt_pick(MTTensor t, MTTensor places);
MTResult mt_softmax(MTTensor t);
MTResult mt_finite_means(MTTensor t);
MTResult mt_unit_rows(MTTensor t);
MTResult mt_bag_sums(MTTensor table, MTTensor rows, MTTensor starts);
MTResult mt_mask_beyond(MTTensor scores, MTTensor needs, MTTensor limits);

// pool.cc; a null pool is an empty one.
MTResult mt_pool_append(MTTensor pool, MTTensor rows);
MTResult mt_pool_rows(MTTensor pool, MTTensor index);

// pointwise.cc
MTResult mt_dropout(MTTensor t, double probability, bool fused);
MTResult mt_gated_tanh(MTTensor t, bool fused, bool overwrite);

// linear.cc; bias may be null.
MTResult mt_linear(MTTensor input, MTTensor weight, MTTensor bias, MTRoute route);
MTPair mt_reused(MTTensor weight, MTTensor bias, MTRoute route);

// attention.cc
MTResult mt_additive_scores(MTTensor queries, MTTensor keys, MTTensor vector, MTTensor rows, bool fused);
MTResult mt_dot_scores(MTTensor queries, MTTensor keys, MTTensor rows, bool fused);
MTResult mt_weighted_rows(MTTensor weights, MTTensor values, MTTensor rows, bool fused);

// self_attention.cc; the tensors are the queries, the keys and the values.
MTResult mt_self_attention(MTTensor *tensors, const int64_t *lengths, int sequences, int64_t heads, bool causal, double dropout,
                           MTRoute route);

// attend.cc
MTPair mt_padded_items(MTTensor items, MTTensor rows);
MTPair mt_attend(MTTensor queries, MTTensor items, MTTensor mask, MTTensor vector);

// birnn.cc; weights are the eight tensors of one bidirectional layer, in torch.nn.GRU's order.
MTPair mt_birnn(bool lstm, MTTensor input, const int64_t *batch_sizes, int steps, MTTensor *weights, MTRoute route);
MTError mt_flatten_birnn(bool lstm, MTTensor *weights);

// cell.cc
MTPair mt_cell(bool lstm, MTTensor input_gates, MTTensor recurrent_gates, MTTensor previous);

// count.cc; counts the operations of the calling thread and its backward passes.
MTError mt_start_counting(uint64_t *handle);
MTError mt_stop_counting(uint64_t handle, int64_t *operations);
// Counts all but the padding in the rows that lists names, or with null in all rows. Its own work is not counted.
MTError mt_count_entries(MTTensor rows, MTTensor lists, int64_t *entries);

// profile.cc; both are for one thread.
MTError mt_start_profile(void);
MTError mt_stop_profile(const char *path);

// adam.cc
typedef struct {
  int64_t step;
  double learning_rate, beta1, beta2, epsilon, weight_decay;
  bool decoupled;
} MTAdamStep;
MTError mt_adam(MTTensor *weights, MTTensor *means, MTTensor *squares, int count, MTTensor loss,
                MTTensor non_finite, MTAdamStep step);

// product.cc
MTRoute mt_route_of_cpu(void);

// muon.cc
typedef struct {
  int64_t block_rows;
  double learning_rate, momentum, weight_decay;
} MTMuonStep;
MTError mt_muon(MTTensor *weights, MTTensor *momenta, int count, MTTensor non_finite, MTMuonStep step, MTRoute route);

// gradients.cc
MTError mt_clip_gradients(MTTensor *weights, int count, double max_norm, MTTensor non_finite);

// script.cc; a dotted name places a member in submodules.
MTError mt_script_new(MTScript *script);
void mt_script_free(MTScript script);
MTError mt_script_tensor(MTScript script, const char *name, MTTensor host, bool parameter);
MTError mt_script_strings(MTScript script, const char *name, const char *joined, const int64_t *lengths, int64_t count);
MTError mt_script_integers(MTScript script, const char *name, const int64_t *values, int64_t count);
MTError mt_script_index(MTScript script, const char *name, const char *list);
MTError mt_script_define(MTScript script, const char *module, const char *source);
MTError mt_script_file(MTScript script, const char *name, const char *content, int64_t bytes);
MTError mt_script_save(MTScript script, int descriptor, int *write_errno);

// blocks.cc; a bias or a mask may be null.
MTResult mt_gelu(MTTensor t);
MTResult mt_layer_norm(MTTensor t, MTTensor weight, MTTensor bias, double epsilon);
MTResult mt_batch_matmul(MTTensor t, MTTensor other, bool bfloat16);
MTResult mt_conv1d(MTTensor t, MTTensor weight, MTTensor bias, int64_t before, int64_t after, bool bfloat16);
MTResult mt_scaled_attention(MTTensor queries, MTTensor keys, MTTensor values, MTTensor mask, bool causal,
                             double dropout, bool bfloat16);

#ifdef __cplusplus
}
#endif
