// Runs the network on the same matrix kernel as the mixtures.
#include "engine/acoustic/network.h"

#include <memory>

#include "engine/checkpoint.h"
#include "engine/simd/kernels.h"
#include "engine/stage.h"

namespace elocute {
namespace {

constexpr double kWidestSpan = 1 << 20;  // frames; keeps every frame number within an int
constexpr int kPiece = 512;              // output frames

std::unique_ptr<Lanes[]> scratch_lanes(size_t count) {
  return std::unique_ptr<Lanes[]>(new Lanes[count]);
}

int columns_of(const Layer& layer) { return layer.inputs() / layer.groups * layer.taps; }
PairShape shape_of(const Layer& layer) { return {(columns_of(layer) + 1) / 2, 500}; }

// The inputs that a block of outputs sees, as [inputs, taps].
void read_window(const Layer& layer, const Frames& input, int block, Lanes* window) {
  if (layer.taps == 1 && layer.stride == 1) {  // the padding reaches only padding
    for (int r = 0; r < input.rows(); ++r) {
      std::memcpy(window++, input.row(r) + block * kBlock, sizeof(Lanes));
    }
    return;
  }
  for (int r = 0; r < input.rows(); ++r) {
    for (int tap = 0; tap < layer.taps; ++tap) {
      const int first = block * kBlock * layer.stride + layer.dilation * (tap - layer.taps / 2);
      input.read(r, first, *window++, layer.stride);
    }
  }
}

Frames apply(const Layer& layer, std::span<const Lanes> panels, const Frames& input) {
  Frames output(layer.outputs(), (input.frames() + layer.stride - 1) / layer.stride);
  const int rows = output.rows() / layer.groups, columns = columns_of(layer);
  const PairShape shape = shape_of(layer);
  const auto window = scratch_lanes(columns * layer.groups + 1);
  const auto pairs = scratch_lanes(shape.size()), sums = scratch_lanes(rows);
  window[columns * layer.groups] = {};  // the partner of an odd last column
  const float floor = layer.rectify ? 0 : kImpossible;
  for (int block = 0; block < output.blocks(); ++block) {
    checkpoint();
    read_window(layer, input, block, window.get());
    for (int group = 0; group < layer.groups; ++group) {
      const int first = group * rows;
      const Lanes* in = &window[group * columns];
      if (panels.empty()) {
        kernels().affine(&layer.weights[first * columns], &layer.bias[first], rows, columns, in,
                         sums.get());
      } else {
        pair_up(shape, in, pairs.get());
        kernels().affine_of_pairs(&panels[panels.size() / layer.groups * group], &layer.bias[first],
                                  rows, shape, pairs.get(), sums.get());
      }
      for (int r = first; r < first + rows; ++r) {
        Lanes sum = sums[r - first], kept = {};
        if (layer.residual) input.read(r, block * kBlock * layer.stride, kept, layer.stride);
        for (int i = 0; i < kBlock; ++i) sum.at[i] = std::max(sum.at[i], floor) + kept.at[i];
        std::memcpy(output.row(r) + block * kBlock, &sum, sizeof sum);
      }
    }
  }
  return output;
}

std::vector<Lanes> panels_of(const Layer& layer) {
  std::vector<Lanes> panels;
  const size_t share = layer.weights.size() / layer.groups;
  for (size_t first = 0; first < layer.weights.size(); first += share) {
    add_panels(shape_of(layer), std::span(layer.weights).subspan(first, share),
               layer.outputs() / layer.groups, panels);
  }
  return panels;
}

}  // namespace

Network::Network(std::vector<Layer> layers, bool quantise) : layers_(std::move(layers)) {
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
    panels_.emplace_back();
    if (quantise && kernels().affine_of_pairs) panels_.back() = panels_of(layer);
  }
}

Frames Network::run(const Frames& input) const {
  const InStage stage(Stage::kNetwork);
  require(input.rows() == layers_[0].inputs(), "the input does not match the network's width");
  const auto through_layers = [&](const Frames& piece) {
    Frames values = apply(layers_[0], panels_[0], piece);
    for (size_t i = 1; i < layers_.size(); ++i) values = apply(layers_[i], panels_[i], values);
    return values;
  };
  int64_t reach = 0, step = 1;  // in input frames
  for (const Layer& layer : layers_) {
    reach += step * layer.dilation * (layer.taps / 2);
    step *= layer.stride;
  }
  const int64_t margin = (reach + step - 1) / step * step, length = kPiece * step + 8 * margin;
  if (input.frames() <= length + 2 * margin) return through_layers(input);

  // A long input goes in overlapping pieces, whose layers stay in the cache.
  Frames output(layers_.back().outputs(), (input.frames() + stride_ - 1) / stride_);
  for (int64_t start = 0; start < input.frames(); start += length) {
    const int64_t first = std::max<int64_t>(start - margin, 0);
    const int64_t last = std::min<int64_t>(start + length + margin, input.frames());
    Frames piece(input.rows(), static_cast<int>(last - first));
    for (int r = 0; r < input.rows(); ++r) {
      std::copy(input.row(r) + first, input.row(r) + last, piece.row(r));
    }
    const Frames values = through_layers(piece);
    const int64_t count = std::min(length / step, output.frames() - start / step);
    for (int r = 0; r < output.rows(); ++r) {
      std::copy_n(values.row(r) + (start - first) / step, count, output.row(r) + start / step);
    }
  }
  return output;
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
