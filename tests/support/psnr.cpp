#include "support/psnr.hpp"

#include <cassert>
#include <cmath>
#include <limits>

namespace smelt::test {

double psnr(ByteView a, ByteView b, int channels) {
    assert(a.size() == b.size());
    std::int64_t squares = 0;
    std::int64_t samples = 0;
    for (std::size_t pixel = 0; pixel < a.size(); pixel += 4, samples += channels) {
        for (int c = 0; c < channels; ++c) {
            const int difference = a[pixel + c] - b[pixel + c];
            squares += difference * difference;
        }
    }
    if (squares == 0) return std::numeric_limits<double>::infinity();
    return 10 * std::log10(255.0 * 255.0 * static_cast<double>(samples) / static_cast<double>(squares));
}

} // namespace smelt::test
