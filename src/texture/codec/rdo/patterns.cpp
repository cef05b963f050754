#include "texture/codec/rdo/patterns.hpp"

#include "texture/codec/bits.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

namespace smelt::texture::rdo {
namespace {

using Shape = std::array<float, 16>;

constexpr int shelf_count = 256;

Plane levels_of(std::uint32_t indices) {
    constexpr std::array<std::int16_t, 4> level_of_index{0, 3, 1, 2};
    Plane levels;
    for (int i = 0; i < 16; ++i) levels[i] = level_of_index[indices >> 2 * i & 3];
    return levels;
}

/// Takes the mean from `values` and scales them to a length. Returns the squared length that they had.
float normalise(const std::array<int, 16>& values, float length, Plane& out) {
    int sum = 0;
    for (const int value : values) sum += value;
    Shape centred;
    for (int i = 0; i < 16; ++i) centred[i] = static_cast<float>(16 * values[i] - sum) / 16;
    std::array<float, 4> squares{};
    for (int i = 0; i < 16; ++i) squares[i % 4] += centred[i] * centred[i];
    const float squared_length = squares[0] + squares[1] + squares[2] + squares[3];
    const float factor = squared_length > 0 ? length / std::sqrt(squared_length) : 0;
    for (int i = 0; i < 16; ++i) out[i] = static_cast<std::int16_t>(centred[i] * factor);
    return squared_length;
}

/// The shape's strength in each of the coarsest two-dimensional waves.
std::array<int, 8> waves(const Plane& shape) {
    std::array<std::array<int, 4>, 4> rows;
    const auto transform = [](int a, int b, int c, int d) {
        return std::array{2 * (a + b + c + d), (5 * (a - d) + 2 * (b - c)) / 2, 2 * (a - b - c + d),
                          (2 * (a - d) - 5 * (b - c)) / 2};
    };
    for (int y = 0; y < 4; ++y) rows[y] = transform(shape[4 * y], shape[4 * y + 1], shape[4 * y + 2], shape[4 * y + 3]);
    std::array<std::array<int, 4>, 3> c;
    for (int x = 0; x < 3; ++x) c[x] = transform(rows[0][x], rows[1][x], rows[2][x], rows[3][x]);
    return {c[0][1], c[1][0], c[1][1], c[0][2], c[2][0], c[1][2], c[2][1], c[2][2]};
}

int shelf_of(const std::array<int, 8>& strengths) {
    int shelf = 0;
    for (int i = 0; i < 7; ++i) shelf |= (strengths[i] > 0) << i;
    return shelf;
}

} // namespace

Patterns::Patterns() : shelves_(shelf_count) {}

Patterns::Suggestions Patterns::suggest(const Texels& texels, const Lines& lines, const ChannelWeights& weights,
                                        float error_per_bit, const Kernels& kernels, int next) const {
    std::array<int, 16> along{};
    int squared_length = 0;
    const bool has_direction = lines.drop[0][0] != 0 || lines.drop[1][0] != 0 || lines.drop[2][0] != 0;
    const int sign = lines.ladders[0].top == 3 ? -1 : 1;
    for (int c = 0; c < 3; ++c) {
        const int direction = has_direction ? sign * lines.drop[c][0] : -1;
        const auto pull = static_cast<std::int16_t>(direction * weights[c]);
        for (int i = 0; i < 16; ++i) along[i] += texels.colours[c][i] * pull;
        squared_length += direction * pull;
    }
    Plane shape;
    const float energy = normalise(along, 32767, shape) / static_cast<float>(squared_length);

    Suggestions best;
    best.fill({0, std::numeric_limits<float>::infinity()});
    std::array<int, 8> strengths = waves(shape);
    const int home = shelf_of(strengths);
    int shelf_number = home;
    for (int probe = 0; probe < 3; ++probe) {
        const Shelf& shelf = shelves_[shelf_number];
        std::array<std::int16_t, PatternShelf::capacity> products;
        kernels.correlate(shape, shelf.patterns, products.data());
        std::array<float, PatternShelf::capacity> costs;
        for (int i = 0; i < PatternShelf::capacity; ++i) {
            const float cosine = static_cast<float>(std::max<std::int16_t>(products[i], 0)) / PatternShelf::unit;
            const float octaves =
                static_cast<float>(std::bit_cast<int>(static_cast<float>(next - shelf.last_blocks[i]))) * 0x1p-23F -
                127;
            costs[i] = energy * (1 - cosine * cosine) + error_per_bit * octaves;
        }
        for (int i = 0; i < std::min(shelf.added, PatternShelf::capacity); ++i) {
            if (costs[i] >= best.back().cost) continue;
            int place = most_suggestions - 1;
            for (; place > 0 && best[place - 1].cost > costs[i]; --place) best[place] = best[place - 1];
            best[place] = {shelf.indices[i], costs[i]};
        }
        int weakest = 0;
        for (int i = 1; i < 7; ++i) weakest = std::abs(strengths[i]) < std::abs(strengths[weakest]) ? i : weakest;
        strengths[weakest] = std::numeric_limits<int>::max();
        shelf_number = home ^ 1 << weakest;
    }
    return best;
}

void Patterns::append(std::uint32_t indices, int block) {
    std::array<int, 16> levels;
    std::ranges::copy(levels_of(indices), levels.begin());
    Plane shape;
    normalise(levels, PatternShelf::unit, shape);
    Shelf& shelf = shelves_[shelf_of(waves(shape))];
    const auto used = std::span(shelf.indices).first(std::min(shelf.added, PatternShelf::capacity));
    auto place = static_cast<std::size_t>(std::ranges::find(used, indices) - used.begin());
    if (place == used.size()) {
        place = shelf.added++ % PatternShelf::capacity;
        shelf.indices[place] = indices;
        for (int i = 0; i < 16; ++i) shelf.patterns.texels[i][place] = shape[i];
    }
    shelf.last_blocks[place] = block;
}

std::optional<Bits> fit_bc1_ends(const Texels& texels, std::uint32_t indices) {
    const Plane levels = levels_of(indices);
    std::int16_t sum = 0;
    std::int16_t squares = 0;
    for (const std::int16_t level : levels) sum += level, squares += level * level;
    // The normal equations, for ends that count `3 - level` and `level` times toward three times the texel.
    const int far_far = squares;
    const int near_far = 3 * sum - squares;
    const int near_near = 144 - 6 * sum + squares;
    const int determinant = near_near * far_far - near_far * near_far;
    if (determinant == 0) return {};
    const float inverse = 1 / static_cast<float>(determinant);

    int first = 0;
    int second = 0;
    for (int c = 0; c < 3; ++c) {
        std::int16_t total = 0;
        std::int16_t moment = 0;
        for (int i = 0; i < 16; ++i) total += texels.colours[c][i], moment += texels.colours[c][i] * levels[i];
        const int far_pull = 3 * moment;
        const int near_pull = 9 * total - far_pull;
        const int bits = c == 1 ? 6 : 5;
        const int highest = (1 << bits) - 1;
        const float to_steps = inverse * static_cast<float>(highest) / 255;
        const auto step_below = [&](int scaled) {
            return std::clamp(static_cast<int>(static_cast<float>(scaled) * to_steps), 0, highest - 1);
        };
        const int near_below = step_below(near_pull * far_far - far_pull * near_far);
        const int far_below = step_below(far_pull * near_near - near_pull * near_far);
        int least = std::numeric_limits<int>::max();
        for (int corner = 0; corner < 4; ++corner) {
            const int near = expand_to_byte(near_below + corner % 2, bits);
            const int far = expand_to_byte(far_below + corner / 2, bits);
            const int error =
                near * (near * near_near + 2 * (far * near_far - near_pull)) + far * (far * far_far - 2 * far_pull);
            least = std::min(least, 4 * error + corner);
        }
        first = first << bits | (near_below + (least & 1));
        second = second << bits | (far_below + (least >> 1 & 1));
    }
    if (first <= second) return {};
    return Bits{indices} << 32 | static_cast<std::uint32_t>(second) << 16 | static_cast<std::uint32_t>(first);
}

} // namespace smelt::texture::rdo
