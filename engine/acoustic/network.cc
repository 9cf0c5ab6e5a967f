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

// Each tap's inputs are paired on their own, so that a frame is quantised once for all taps.
PairShape shape_of(const Layer& layer) {
  const int pairs = (layer.inputs() + 1) / 2;
  return {pairs * layer.taps, pairs};
}

std::vector<Lanes> panels_of(const Layer& layer) {
  const PairShape shape = shape_of(layer);
  std::vector<float> by_tap(2 * static_cast<size_t>(shape.pairs) * layer.outputs());
  const float* weight = layer.weights.data();
  for (size_t first = 0; first < by_tap.size(); first += 2 * shape.pairs) {
    for (int input = 0; input < layer.inputs(); ++input) {
      for (int tap = 0; tap < layer.taps; ++tap) {
        by_tap[first + 2 * shape.run * tap + input] = *weight++;
      }
    }
  }
  std::vector<Lanes> panels;
  add_panels(shape, by_tap, layer.outputs(), panels);
  return panels;
}

Frames paired(const Frames& input) {
  const int pairs = (input.rows() + 1) / 2;
  Frames output(pairs + 1, input.frames());
  std::vector<Lanes> in(2 * pairs), out(output.rows());
  for (int block = 0; block < input.blocks(); ++block) {
    input.read_block(block, in.data());
    kernels().pair_up(in.data(), pairs, out.data());
    output.write_block(block, out.data());
  }
  return output;
}

// What one tap sees of each row for a block of outputs, written `spacing` Lanes apart.
void read_tap(const Layer& layer, const Frames& input, int block, int tap, Lanes* out,
              int spacing) {
  const int first = block * kBlock * layer.stride + layer.dilation * (tap - layer.taps / 2);
  const bool plain = layer.stride == 1 && first >= 0 && first + kBlock <= input.frames();
  int at[kBlock];
  for (int i = 0; i < kBlock; ++i)
    at[i] = std::clamp(first + i * layer.stride, 0, input.frames() - 1);
  for (int r = 0; r < input.rows(); ++r, out += spacing) {
    const float* row = input.row(r);
    if (plain) {
      std::memcpy(out, row + first, sizeof(Lanes));
    } else {
      for (int i = 0; i < kBlock; ++i) out->at[i] = row[at[i]];
    }
  }
}

// `window` is scratch for [inputs, taps], or [taps, pairs and their scale] if `source` is paired.
void multiply_block(const Layer& layer, std::span<const Lanes> panels, const Frames& source,
                    int block, Lanes* window, Lanes* sums) {
  if (!panels.empty()) {
    for (int tap = 0; tap < layer.taps; ++tap) {
      read_tap(layer, source, block, tap, window + tap * source.rows(), 1);
    }
    return kernels().affine_of_pairs(panels.data(), layer.bias.data(), layer.outputs(),
                                     shape_of(layer), window, sums);
  }
  for (int tap = 0; tap < layer.taps; ++tap) {
    read_tap(layer, source, block, tap, window + tap, layer.taps);
  }
  const int rows = layer.outputs() / layer.groups,
            columns = source.rows() / layer.groups * layer.taps;
  for (int first = 0; first < layer.outputs(); first += rows, window += columns) {
    kernels().affine(&layer.weights[first * columns], &layer.bias[first], rows, columns, window,
                     sums + first);
  }
}

Frames apply(const Layer& layer, std::span<const Lanes> panels, Frames input) {
  const Frames source = panels.empty() ? input : paired(input);
  Frames output =
      layer.residual ? std::move(input)
                     : Frames(layer.outputs(), (source.frames() + layer.stride - 1) / layer.stride);
  const int inputs = source.rows() * layer.taps;
  const std::unique_ptr<Lanes[]> window(new Lanes[inputs + output.rows()]);
  Lanes* const sums = &window[inputs];
  const float floor = layer.rectify ? 0 : kImpossible;
  for (int block = 0; block < output.blocks(); ++block) {
    checkpoint();
    multiply_block(layer, panels, source, block, window.get(), sums);
    for (int r = 0; r < output.rows(); ++r) {
      const Lanes sum = sums[r];
      float* const out = output.row(r) + block * kBlock;
      for (int i = 0; i < kBlock; ++i) out[i] += std::max(sum.at[i], floor);
    }
  }
  return output;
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
    require(!layer.residual || (layer.inputs() == layer.outputs() && layer.stride == 1),
            "a residual layer must keep its width and its rate");
    require(!previous || previous->outputs() == layer.inputs(),
            "a layer does not fit the one before it");
    require(1.0 * stride_ * layer.stride <= kWidestSpan &&
                1.0 * layer.dilation * layer.taps <= kWidestSpan,
            "a layer spans too many frames");
    stride_ *= layer.stride;
    previous = &layer;
    const bool in_pairs = quantise && kernels().affine_of_pairs && layer.groups == 1 &&
                          shape_of(layer).run <= kLongestRun;
    panels_.push_back(in_pairs ? panels_of(layer) : std::vector<Lanes>());
  }
}

Frames Network::run(const Frames& input) const {
  const InStage stage(Stage::kNetwork);
  require(input.rows() == layers_[0].inputs(), "the input does not match the network's width");
  const auto through_layers = [&](Frames values) {
    for (size_t i = 0; i < layers_.size(); ++i) {
      values = apply(layers_[i], panels_[i], std::move(values));
    }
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
    const Frames values = through_layers(std::move(piece));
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
  std::vector<Lanes> values(1 + states);
  std::vector<int> lane(
      std::min(kBlock * stride, input.frames()));  // of each input frame in a block of outputs
  for (int t = 0; t < std::ssize(lane); ++t) lane[t] = t / stride;
  for (int block = 0; block < logits.blocks(); ++block) {
    checkpoint();
    Lanes total;
    logits.read_block(block, &values[1]);
    kernels().exponentiate(values.data(), states);
    kernels().log_mixture(ones.data(), values.data(), 1, states, total);
    const int first = block * kBlock * stride;
    const int count = std::min(kBlock * stride, input.frames() - first);
    for (int state = 0; state < states; ++state) {
      const float* logit = logits.row(state) + block * kBlock;
      float* posterior = posteriors_.row(state) + first;
      for (int t = 0; t < count; ++t) posterior[t] = logit[lane[t]] - total.at[lane[t]];
    }
  }
}

}  // namespace elocute
