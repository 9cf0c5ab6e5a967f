// Runs the network on the same matrix kernel as the mixtures.
#include "engine/acoustic/network.h"

#include "engine/checkpoint.h"
#include "engine/simd/kernels.h"
#include "engine/stage.h"

namespace elocute {
namespace {

constexpr double kWidestSpan = 1 << 20;  // frames; keeps every frame number within an int

Frames apply(const Layer& layer, const Frames& input) {
  Frames output(layer.outputs(), (input.frames() + layer.stride - 1) / layer.stride);
  std::vector<Lanes> window(input.rows() * layer.taps), sums(output.rows());
  const int rows = output.rows() / layer.groups;
  const int columns = static_cast<int>(window.size()) / layer.groups;
  for (int block = 0; block < output.blocks(); ++block) {
    checkpoint();
    for (int r = 0; r < input.rows(); ++r) {
      for (int tap = 0; tap < layer.taps; ++tap) {
        const int first = block * kBlock * layer.stride + layer.dilation * (tap - layer.taps / 2);
        input.read(r, first, window[r * layer.taps + tap], layer.stride);
      }
    }
    for (int group = 0; group < layer.groups; ++group) {
      kernels().affine(&layer.weights[group * rows * columns], &layer.bias[group * rows], rows,
                       columns, &window[group * columns], &sums[group * rows]);
    }
    for (int r = 0; r < output.rows(); ++r) {
      if (layer.rectify) {
        for (float& sum : sums[r].at) sum = sum > 0 ? sum : 0;
      }
      if (layer.residual) {
        const Lanes centre = window[r * layer.taps + layer.taps / 2];
        for (int i = 0; i < kBlock; ++i) sums[r].at[i] += centre.at[i];
      }
    }
    output.write_block(block, sums.data());
  }
  return output;
}

}  // namespace

Network::Network(std::vector<Layer> layers) : layers_(std::move(layers)) {
  require(!layers_.empty(), "a network needs a layer");
  const Layer* previous = nullptr;
  for (const Layer& layer : layers_) {
    require(layer.taps > 0 && layer.dilation > 0 && layer.stride > 0 && layer.groups > 0 &&
                !layer.bias.empty() && !layer.weights.empty() &&
                layer.weights.size() % (layer.bias.size() * layer.taps) == 0 &&
                layer.outputs() % layer.groups == 0,
            "a layer's weights do not match its shape");
    require(!layer.residual || layer.inputs() == layer.outputs(),
            "a residual layer must keep its width");
    require(!previous || previous->outputs() == layer.inputs(),
            "a layer does not fit the one before it");
    require(1.0 * stride_ * layer.stride <= kWidestSpan &&
                1.0 * layer.dilation * layer.taps <= kWidestSpan,
            "a layer spans too many frames");
    stride_ *= layer.stride;
    previous = &layer;
  }
}

Frames Network::run(const Frames& input) const {
  const InStage stage(Stage::kNetwork);
  require(input.rows() == layers_[0].inputs(), "the input does not match the network's width");
  Frames values = apply(layers_[0], input);
  for (size_t i = 1; i < layers_.size(); ++i) values = apply(layers_[i], values);
  return values;
}

NetworkScorer::NetworkScorer(const Network& network, const Frames& input) {
  const InStage stage(Stage::kNetwork);
  const Frames logits = network.run(input);
  const int states = logits.rows(), stride = network.stride();
  posteriors_ = Frames(states, input.frames());
  const std::vector<float> ones(states, 1.f);
  std::vector<Lanes> values(states);
  for (int block = 0; block < logits.blocks(); ++block) {
    checkpoint();
    Lanes peak, total = {};
    logits.read_block(block, values.data());
    kernels().exponentiate(values.data(), states, peak);
    kernels().add_log_sum(ones.data(), values.data(), states, peak, total);
    const int first = block * kBlock * stride;
    const int count = std::min(kBlock * stride, input.frames() - first);
    for (int state = 0; state < states; ++state) {
      const float* logit = logits.row(state) + block * kBlock;
      float* posterior = posteriors_.row(state) + first;
      for (int i = 0, t = 0; t < count; ++i) {
        for (const int stop = std::min(count, t + stride); t < stop; ++t) {
          posterior[t] = logit[i] - total.at[i];
        }
      }
    }
  }
}

}  // namespace elocute
