// A small convolutional network over time, and the frame scorer made from one.
#pragma once

#include "engine/acoustic/state_scorer.h"

namespace elocute {

// out[t] = bias + weights . in[stride * t + dilation * (k - taps / 2)] over the taps k, with the
// edge frames repeated. One tap makes it a dense layer over independent columns.
struct Layer {
  std::vector<float> weights;  // [outputs, inputs / groups, taps]
  std::vector<float> bias;     // [outputs]
  int taps = 1, dilation = 1, stride = 1;
  int groups = 1;  // each group of outputs sees only its own share of the inputs
  bool rectify = false;
  bool residual = false;  // adds the input, after rectifying

  int outputs() const { return static_cast<int>(bias.size()); }
  int inputs() const { return static_cast<int>(weights.size() / bias.size()) / taps * groups; }
};

// Immutable, so one serves every thread.
class Network {
 public:
  // With `quantise`, layers work on 16-bit integers, which is exact to about one in 1,000.
  explicit Network(std::vector<Layer> layers, bool quantise = false);
  int stride() const { return stride_; }

  // [inputs, frames] -> [outputs, frames / stride, rounded up].
  Frames run(const Frames& input) const;

 private:
  std::vector<Layer> layers_;
  std::vector<std::vector<Lanes>> panels_;  // per layer; empty where it stays in floats
  int stride_ = 1;
};

// Log posteriors of states, from a softmax over the network's outputs, at the input's frame rate.
class NetworkScorer final : public StateScorer {
 public:
  NetworkScorer(const Network& network, const Frames& input);
  int frames() const override { return posteriors_.frames(); }
  int senones() const override { return posteriors_.rows(); }
  void score(int block, int senone, Lanes& out) override {
    posteriors_.read(senone, block * kBlock, out);
  }
  const Frames& posteriors() const { return posteriors_; }

 private:
  Frames posteriors_;
};

}  // namespace elocute
