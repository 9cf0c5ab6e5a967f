// Dense layers over a few items, for an ensemble whose members are the layers' groups.
#pragma once

#include "engine/acoustic/network.h"
#include "engine/scoring/matrix.h"

namespace elocute {

// One of the things that a stack reads. Each group gets its own share of the row.
struct Part {
  const Matrix& values;
  std::span<const int> row_of_item = {};  // if empty, its own row; a single row serves all items
  bool shared = false;                    // every group gets the whole row
};

// Immutable, so one serves every thread. Unlike in `Network`, the outputs run along the vector
// lanes, so a single item wastes none and the weights are read in order.
class DenseStack {
 public:
  // A first layer with several taps takes a part for each.
  explicit DenseStack(const std::vector<Layer>& layers);

  // The first part says how many items there are.
  Matrix run(std::initializer_list<Part> parts) const;

 private:
  struct Dense {
    int groups, inputs, outputs;  // the last two are per group
    std::vector<Lanes> weights;   // [groups, blocks of outputs, inputs]
    std::vector<float> bias;
    float floor;
  };
  static Dense lay_out(const Layer& layer);
  static void apply(const Dense& layer, std::span<const Part> parts, int first, int count,
                    float* out);

  std::vector<Dense> layers_;
};

}  // namespace elocute
