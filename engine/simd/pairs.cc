// Quantises inputs and weights alike: a panel holds sixteen rows as a block holds frames.
#include "engine/simd/pairs.h"

#include "engine/simd/kernels.h"

namespace elocute {

void pair_up(PairShape shape, const Lanes* values, Lanes* out) {
  for (int first = 0; first < shape.pairs; first += shape.run, out += shape.run + 1) {
    kernels().pair_up(values + 2 * first, std::min(shape.run, shape.pairs - first), out);
  }
}

void add_panels(PairShape shape, std::span<const float> matrix, int rows,
                std::vector<Lanes>& panels) {
  const size_t columns = 2 * shape.pairs;
  for (int first = 0; first < rows; first += kBlock) {
    std::vector<Lanes> values(columns);
    for (int lane = 0; lane < std::min(kBlock, rows - first); ++lane) {
      for (size_t k = 0; k < columns; ++k)
        values[k].at[lane] = matrix[(first + lane) * columns + k];
    }
    panels.resize(panels.size() + shape.size());
    pair_up(shape, values.data(), &panels[panels.size() - shape.size()]);
  }
}

}  // namespace elocute
