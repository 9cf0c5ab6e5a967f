// Runs on the matrix kernel with the roles exchanged: it broadcasts the inputs over the weights.
#include "engine/scoring/dense.h"

#include <cmath>
#include <memory>

#include "engine/checkpoint.h"
#include "engine/simd/kernels.h"

namespace elocute {
namespace {

constexpr int kItemsAtOnce = 32;  // whose inputs stay in the nearest cache

int share_of(const Part& part, int groups) {
  return part.shared ? part.values.width : part.values.width / groups;
}

// [count, inputs]: what one group reads of these items.
void join_parts(std::span<const Part> parts, int group, int groups, int first, int count,
                float* out) {
  for (int item = first; item < first + count; ++item) {
    for (const Part& part : parts) {
      const int width = share_of(part, groups);
      const int row = part.row_of_item.empty() ? std::min(item, part.values.items() - 1)
                                               : part.row_of_item[item];
      out = std::copy_n(&part.values[row][part.shared ? 0 : group * width], width, out);
    }
  }
}

}  // namespace

DenseStack::DenseStack(const std::vector<Layer>& layers) {
  const Network checked(layers);  // throws unless the shapes fit together
  for (const Layer& layer : layers) {
    require(layer.dilation == 1 && layer.stride == 1 && !layer.residual &&
                (layer.taps == 1 || layers_.empty()),
            "a layer is not dense");
    const auto finite = [](float value) { return std::isfinite(value); };
    require(std::ranges::all_of(layer.weights, finite) && std::ranges::all_of(layer.bias, finite),
            "a weight is not finite");
    layers_.push_back(lay_out(layer));
  }
}

DenseStack::Dense DenseStack::lay_out(const Layer& layer) {
  const int width = layer.inputs() / layer.groups, inputs = width * layer.taps;
  const int outputs = layer.outputs() / layer.groups, blocks = (outputs + kBlock - 1) / kBlock;
  std::vector<Lanes> weights(size_t(layer.groups) * blocks * inputs);
  const float* weight = layer.weights.data();
  for (int row = 0; row < layer.outputs(); ++row) {
    const int group = row / outputs, unit = row % outputs;
    Lanes* block = &weights[size_t(group * blocks + unit / kBlock) * inputs];
    for (int input = 0; input < width; ++input) {
      for (int tap = 0; tap < layer.taps; ++tap) {
        block[tap * width + input].at[unit % kBlock] = *weight++;
      }
    }
  }
  return {layer.groups,       inputs,     outputs,
          std::move(weights), layer.bias, layer.rectify ? 0 : kImpossible};
}

// `out` is [count, all the layer's outputs].
void DenseStack::apply(const Dense& layer, std::span<const Part> parts, int first, int count,
                       float* out) {
  int width = 0;
  for (const Part& part : parts) width += share_of(part, layer.groups);
  require(width == layer.inputs, "a stage does not fit what it reads");
  const std::unique_ptr<float[]> joined(new float[size_t(count) * width]);
  const Lanes* weights = layer.weights.data();
  Lanes sums[kItemsAtOnce];
  for (int group = 0; group < layer.groups; ++group) {
    join_parts(parts, group, layer.groups, first, count, joined.get());
    for (int unit = 0; unit < layer.outputs; unit += kBlock, weights += width) {
      kernels().affine(joined.get(), nullptr, count, width, weights, sums);
      const int at = group * layer.outputs + unit, units = std::min(kBlock, layer.outputs - unit);
      for (int item = 0; item < count; ++item) {
        float* row = out + item * layer.bias.size() + at;
        for (int i = 0; i < units; ++i) {
          row[i] = std::max(sums[item].at[i] + layer.bias[at + i], layer.floor);
        }
      }
    }
  }
}

Matrix DenseStack::run(std::initializer_list<Part> parts) const {
  const Part& leading = *parts.begin();
  const int items = leading.row_of_item.empty() ? leading.values.items()
                                                : static_cast<int>(leading.row_of_item.size());
  Matrix output = zeros(items, static_cast<int>(layers_.back().bias.size()));
  for (int first = 0; first < items; first += kItemsAtOnce) {
    checkpoint();
    const int count = std::min(kItemsAtOnce, items - first);
    Matrix values;
    for (const Dense& layer : layers_) {
      const bool last = &layer == &layers_.back();
      Matrix next = zeros(last ? 0 : count, static_cast<int>(layer.bias.size()));
      float* out = last ? output[first].data() : next.values.data();
      if (&layer == &layers_.front()) {
        apply(layer, parts, first, count, out);
      } else {
        apply(layer, {{Part{values}}}, 0, count, out);
      }
      values = std::move(next);
    }
  }
  return output;
}

}  // namespace elocute
