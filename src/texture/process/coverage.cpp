#include "texture/process/coverage.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <vector>

namespace smelt::texture {
namespace {

/// Alpha is ranked at this precision, which tells all 8-bit values apart.
constexpr int highest_rank = 4095;

int rank_of(float alpha) {
    return alpha > 0 ? std::clamp((from_unit<std::uint16_t>(alpha) * highest_rank + 32767) / 65535, 1, highest_rank)
                     : 0;
}

/// Texels above `rank` pass, and `passing` of the `tied` ones at it.
struct Cut {
    int rank = highest_rank;
    std::size_t tied = 0;
    std::size_t passing = 0;
};

template <typename Channel>
Cut find_cut(std::span<const Channel> channels, std::size_t wanted) {
    std::vector<std::size_t> counts(highest_rank + 1);
    for (std::size_t i = 3; i < channels.size(); i += 4) ++counts[rank_of(to_unit(channels[i]))];
    Cut cut;
    for (; cut.rank > 1 && counts[cut.rank] < wanted; --cut.rank) wanted -= counts[cut.rank];
    cut.tied = counts[cut.rank];
    cut.passing = std::min(wanted, cut.tied);
    return cut;
}

template <typename Channel>
void bend(std::span<Channel> channels, Cut cut, float threshold) {
    // Whole 8-bit values strictly to either side, so that neither rounding nor a test with >= changes the outcome.
    constexpr float margin = 0.01f;
    const float highest_failing = std::max(0.0f, std::floor(threshold * 255 - margin) / 255);
    const float lowest_passing = std::min(1.0f, std::ceil(threshold * 255 + margin) / 255);
    const float pivot = static_cast<float>(cut.rank) / highest_rank;

    // Even ties are split, evenly through the image: a fence of equal texels would else turn solid or vanish.
    std::size_t owed = cut.tied / 2;
    const auto tie_passes = [&] {
        owed += cut.passing;
        if (owed < cut.tied) return false;
        owed -= cut.tied;
        return true;
    };
    for (std::size_t i = 3; i < channels.size(); i += 4) {
        const float alpha = to_unit(channels[i]);
        const int rank = rank_of(alpha);
        const bool passes = rank == cut.rank ? tie_passes() : rank > cut.rank;
        const float beyond = cut.rank == highest_rank ? 1 : std::clamp((alpha - pivot) / (1 - pivot), 0.0f, 1.0f);
        const float short_of = std::clamp(alpha / pivot, 0.0f, 1.0f);
        channels[i] =
            from_unit<Channel>(passes ? lowest_passing + (1 - lowest_passing) * beyond : highest_failing * short_of);
    }
}

} // namespace

double coverage(PixelView pixels, float threshold) {
    std::atomic<std::size_t> passing = 0;
    with_channel_type(pixels.depth, [&]<typename Channel>(Channel) {
        for_each_band(extent_of(pixels), [&](int begin, int end) {
            std::size_t count = 0;
            for (const Channel* pixel = pixels.row<Channel>(begin); pixel != pixels.row<Channel>(end); pixel += 4) {
                count += to_unit(pixel[3]) > threshold ? 1 : 0;
            }
            passing += count;
        });
    });
    return static_cast<double>(passing) / static_cast<double>(extent_of(pixels).area());
}

void set_coverage(Image& image, double share, float threshold) {
    const auto count = [&](double of_all) {
        return static_cast<std::size_t>(std::llround(of_all * image.extent().area()));
    };
    if (count(coverage(image.view(), threshold)) == count(share)) return;
    with_channel_type(image.depth(), [&]<typename Channel>(Channel) {
        const std::span channels(image.row<Channel>(0), 4 * image.extent().area());
        bend(channels, find_cut<Channel>(channels, count(share)), threshold);
    });
}

} // namespace smelt::texture
