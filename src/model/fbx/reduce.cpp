// Drops the samples that lie on the line between their neighbours, to within what a float can tell apart.

#include "model/fbx/bake.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace smelt::model::fbx {
namespace {

constexpr float relative_noise = 5e-7F;
constexpr float least_noise = 1e-7F;

/// Some of the samples' columns.
struct Columns {
    const Samples& samples;
    std::size_t first;
    std::size_t width;

    std::size_t size() const { return samples.times.size(); }
    std::span<const float> operator[](std::size_t index) const { return samples.row(index).subspan(first, width); }
};

float noise_of(const Columns& columns) {
    float largest = 0;
    for (std::size_t i = 0; i < columns.size(); ++i) {
        for (const float number : columns[i]) largest = std::max(largest, std::abs(number));
    }
    return least_noise + relative_noise * largest;
}

bool stays_at(const Columns& columns, std::span<const float> value, float sign, float noise) {
    const auto is_near = [&](float a, float b) { return std::abs(a - sign * b) <= noise; };
    for (std::size_t i = 0; i < columns.size(); ++i) {
        if (!std::ranges::equal(columns[i], value, is_near)) return false;
    }
    return true;
}

/// The slopes at which a line from the last key kept passes near every sample since.
struct Corridor {
    double low = -std::numeric_limits<double>::infinity();
    double high = std::numeric_limits<double>::infinity();
};

std::vector<std::size_t> needed_keys(const Columns& columns, double noise) {
    const std::vector<float>& times = columns.samples.times;
    std::vector<std::size_t> kept{0};
    std::vector<Corridor> corridors(columns.width);
    for (std::size_t i = 1; i + 1 < columns.size(); ++i) {
        const auto anchor = columns[kept.back()], here = columns[i], next = columns[i + 1];
        const double to_here = double{times[i]} - times[kept.back()],
                     to_next = double{times[i + 1]} - times[kept.back()];
        for (std::size_t column = 0; column < columns.width; ++column) {
            auto& [low, high] = corridors[column];
            const double rise = double{here[column]} - anchor[column],
                         next_rise = double{next[column]} - anchor[column];
            low = std::max(low, (rise - noise) / to_here);
            high = std::min(high, (rise + noise) / to_here);
            if (next_rise >= low * to_next && next_rise <= high * to_next) continue;
            kept.push_back(i);
            std::ranges::fill(corridors, Corridor());
            break;
        }
    }
    kept.push_back(columns.size() - 1);
    return kept;
}

} // namespace

void add_track(Clip& clip, int node, Track::Path path, const Samples& samples, std::size_t first_column,
               std::span<const float> rest) {
    const Columns columns{samples, first_column, rest.size()};
    const float noise = noise_of(columns);
    if (stays_at(columns, rest, 1, noise) || (path == Track::Path::Rotation && stays_at(columns, rest, -1, noise)))
        return;

    const bool is_constant = columns.size() == 1 || stays_at(columns, columns[0], 1, noise);
    const std::vector<std::size_t> keys = is_constant ? std::vector<std::size_t>{0} : needed_keys(columns, noise);
    Track& track = clip.tracks.emplace_back(Track{.node = node, .path = path});
    track.times.reserve(keys.size());
    track.values.reserve(keys.size() * columns.width);
    for (const std::size_t key : keys) {
        track.times.push_back(samples.times[key]);
        for (const float number : columns[key]) track.values.push_back(number);
    }
}

} // namespace smelt::model::fbx
