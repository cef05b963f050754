#include "animation/file/stream.hpp"

#include "animation/file/bit_writer.hpp"
#include "base/byte_io.hpp"
#include "runtime/src/stream_fours.hpp"

#include <array>
#include <cmath>
#include <map>
#include <numeric>
#include <utility>

namespace smelt::animation {
namespace {

using runtime::KeyLayout;

constexpr int code_bits = 4;
/// More than any column takes. A key at every frame is always possible.
constexpr std::uint64_t impossible_bits = std::uint64_t{1} << 40;
/// Frames from one key to the next.
constexpr std::array periods{1, 2, 3, 4, 5, 6, 8, 10, 12, 16, 24, 32, 64};
/// A second stream costs sampling time, so it must save this share of the first.
constexpr double least_saving = 0.02;

/// How many bits hold all numbers from `least` to `most`, when half of their range is below zero.
int width_for(std::int64_t least, std::int64_t most) {
    const auto magnitude = static_cast<std::uint64_t>(std::max(~least, most));
    return least == 0 && most == 0 ? 0 : static_cast<int>(std::bit_width(magnitude)) + 1;
}

std::int64_t biased(std::int64_t value, int width) {
    return value + (std::int64_t{1} << width >> 1);
}

/// Predicts the frames between keys, as the sampler will.
class Predictor {
public:
    Predictor(std::size_t frames, std::uint32_t segments)
        : layout_{static_cast<std::uint32_t>(frames - 1), segments}, weights_(frames) {
        for (std::uint32_t key = 0; key <= segments; ++key) key_frames_.push_back(layout_.frame_of(key));
        for (std::uint32_t segment = 0; segment < segments; ++segment) {
            const KeyLayout::Window& window = windows_.emplace_back(layout_.window_of(segment));
            for (std::uint32_t frame = key_frames_[segment] + 1; frame < key_frames_[segment + 1]; ++frame)
                std::ranges::copy(layout_.weights_at(window, frame).of_key, weights_[frame].begin());
        }
    }

    std::uint32_t segments() const { return layout_.segments; }
    std::span<const std::uint32_t> key_frames() const { return key_frames_; }

    int key_width(const Column& column) const {
        std::int32_t least = 0, most = 0;
        for (const std::uint32_t frame : key_frames_)
            least = std::min(least, column.values[frame]), most = std::max(most, column.values[frame]);
        return width_for(least, most);
    }

    void for_each_residual(const Column& column, std::uint32_t segment, const auto& visit) const {
        const auto key = [&](int which) { return column.values[windows_[segment].frames[which]]; };
        const std::int32_t second = key(1);
        const std::array differences{key(0) - second, key(2) - second, key(3) - second, 0};
        const runtime::Lanes others = to_floats(runtime::Words::load(differences.data()));
        for (std::uint32_t frame = key_frames_[segment] + 1; frame < key_frames_[segment + 1]; ++frame) {
            std::array<std::uint32_t, 4> terms{};
            to_nearest_words(others * runtime::Lanes::load(weights_[frame].data())).store(terms.data());
            const auto sum = static_cast<std::int32_t>(terms[0] + terms[1] + terms[2] + KeyLayout::one / 2);
            visit(column.values[frame] - second - (sum >> KeyLayout::fraction_bits));
        }
    }

    /// Above the widest if no code will do.
    int width_code(const Column& column, std::uint32_t segment) const {
        std::int32_t least = 0, most = 0;
        for_each_residual(column, segment,
                          [&](std::int32_t value) { least = std::min(least, value), most = std::max(most, value); });
        const int width = width_for(least, most);
        // A prediction from values that far apart might not be exact as a float.
        return width >= runtime::widest_field ? width : std::min(width, runtime::widest_code);
    }

    std::uint64_t bits_of(const Column& column) const {
        std::uint64_t bits = sizeof(runtime::ColumnHeader) * 8 + key_frames_.size() * key_width(column);
        for (std::uint32_t segment = 0; segment < segments(); ++segment) {
            const std::uint32_t residuals = key_frames_[segment + 1] - key_frames_[segment] - 1;
            const int code = width_code(column, segment);
            if (code > runtime::widest_code) return impossible_bits;
            bits += code_bits + residuals * runtime::residual_width(code);
        }
        return bits;
    }

    /// What a stream costs besides its columns: its header and place, and each segment's offset and padding.
    std::uint64_t fixed_bits() const { return (sizeof(SmeltStream) + 4) * 8 + segments() * std::uint64_t{32 + 10}; }

private:
    KeyLayout layout_;
    std::vector<std::uint32_t> key_frames_;
    std::vector<KeyLayout::Window> windows_;
    std::vector<std::array<float, 4>> weights_;
};

void write_segment(Bytes& bytes, std::span<const Column> columns, const Predictor& predictor, std::uint32_t segment) {
    std::vector<int> widths;
    BitWriter codes(bytes);
    for (const Column& column : columns) {
        const int code = predictor.width_code(column, segment);
        codes.put(code, code_bits);
        widths.push_back(runtime::residual_width(code));
    }
    BitWriter residuals(bytes);
    for (std::size_t i = 0; i < columns.size(); ++i) {
        predictor.for_each_residual(columns[i], segment,
                                    [&](std::int64_t value) { residuals.put(biased(value, widths[i]), widths[i]); });
    }
}

Bytes write_stream(std::vector<Column> columns, const Predictor& predictor) {
    std::ranges::sort(columns, {}, &Column::slot);
    const Column filler{columns.back().slot, 0, std::vector<std::int32_t>(columns.back().values.size())};
    columns.resize((columns.size() + 3) / 4 * 4, filler);
    SmeltStream header{.columns = static_cast<std::uint32_t>(columns.size()), .segments = predictor.segments()};
    Bytes bytes(runtime::StreamParts(header).columns);

    std::vector<int> key_widths;
    for (const Column& column : columns) {
        using Header = runtime::ColumnHeader;
        const std::uint32_t width = key_widths.emplace_back(predictor.key_width(column));
        append_value(bytes, Header{column.slot | column.level << Header::level_shift | width << Header::width_shift});
    }
    header.key_row_size = (std::accumulate(key_widths.begin(), key_widths.end(), 0) + 7) / 8;
    for (const std::uint32_t frame : predictor.key_frames()) {
        BitWriter row(bytes);
        for (std::size_t i = 0; i < columns.size(); ++i)
            row.put(biased(columns[i].values[frame], key_widths[i]), key_widths[i]);
    }
    for (std::uint32_t segment = 0; segment < header.segments; ++segment) {
        const auto offset = static_cast<std::uint32_t>(bytes.size());
        std::memcpy(&bytes[sizeof header + segment * sizeof offset], &offset, sizeof offset);
        write_segment(bytes, columns, predictor, segment);
    }
    header.size = static_cast<std::uint32_t>(bytes.size());
    std::memcpy(bytes.data(), &header, sizeof header);
    return bytes;
}

struct Candidate {
    std::uint32_t segments = 0;
    std::uint64_t fixed_bits = 0;
    /// By column.
    std::vector<std::uint64_t> bits;
};

std::vector<Candidate> weigh_periods(std::span<const Column> columns) {
    const std::size_t frames = columns.front().values.size();
    std::vector<Candidate> candidates;
    for (const int period : periods) {
        const auto segments = static_cast<std::uint32_t>((frames - 1 + period - 1) / period);
        if (!candidates.empty() && candidates.back().segments == segments) continue;
        const Predictor predictor(frames, segments);
        Candidate& candidate = candidates.emplace_back(segments, predictor.fixed_bits());
        for (const Column& column : columns) candidate.bits.push_back(predictor.bits_of(column));
    }
    return candidates;
}

/// The same one twice means a single stream.
std::pair<const Candidate*, const Candidate*> cheapest_pair(std::span<const Candidate> candidates, bool may_split) {
    std::pair<const Candidate*, const Candidate*> best;
    double least = HUGE_VAL;
    for (const Candidate& a : candidates) {
        for (const Candidate& b : may_split ? std::span(&a, std::to_address(candidates.end())) : std::span(&a, 1)) {
            std::uint64_t bits = a.fixed_bits + (&a == &b ? 0 : b.fixed_bits);
            for (std::size_t i = 0; i < a.bits.size(); ++i) bits += std::min(a.bits[i], b.bits[i]);
            const double cost = static_cast<double>(bits) * (&a == &b ? 1 - least_saving : 1);
            if (cost < least) least = cost, best = {&a, &b};
        }
    }
    return best;
}

} // namespace

std::uint32_t level_for(double step, double largest) {
    std::uint32_t level = runtime::coarsest_level;
    // Half of the range is left for what compensating adds.
    const auto fits = [&](std::uint32_t finer) {
        return largest / runtime::step_of(finer) <= Column::largest_value / 2.0;
    };
    while (level > 0 && runtime::step_of(level) > step && fits(level - 1)) --level;
    return level;
}

std::vector<Bytes> pack_columns(std::vector<Column> columns, std::size_t most) {
    std::erase_if(columns, [](const Column& column) { return std::ranges::all_of(column.values, std::logical_not()); });
    if (columns.empty()) return {};
    const std::size_t frames = columns.front().values.size();
    const std::vector<Candidate> candidates = weigh_periods(columns);
    const auto [rough, smooth] = cheapest_pair(candidates, most > 1);

    std::map<std::uint32_t, std::vector<Column>> by_segments;
    for (std::size_t i = 0; i < columns.size(); ++i)
        by_segments[(rough->bits[i] <= smooth->bits[i] ? rough : smooth)->segments].push_back(std::move(columns[i]));
    std::vector<Bytes> streams;
    streams.reserve(by_segments.size());
    for (auto& [segments, some] : by_segments) streams.push_back(write_stream(std::move(some), {frames, segments}));
    return streams;
}

std::vector<Column> unpack_stream(Bytes stream, std::uint32_t frames) {
    stream.resize(stream.size() + runtime::slack_size);
    std::vector<Column> columns(runtime::load<SmeltStream>(stream.data()).columns);
    for (std::uint32_t frame = 0; frame == 0 || frame + 1 < frames; ++frame) {
        auto column = columns.begin();
        runtime::StreamPlace place;
        place.start(stream.data(), frames, frame);
        read_fours(place, [&](const runtime::ColumnGroup& group) {
            std::array<std::uint32_t, 4> headers{}, values{}, next{};
            group.headers.store(headers.data());
            to_nearest_words(group.counts[0]).store(values.data());
            to_nearest_words(group.counts[1]).store(next.data());
            for (int lane = 0; lane < 4; ++lane, ++column) {
                const runtime::ColumnHeader header{headers[lane]};
                if (frame == 0) *column = {header.slot(), header.level(), {static_cast<std::int32_t>(values[lane])}};
                if (frames > 1) column->values.push_back(static_cast<std::int32_t>(next[lane]));
            }
            return true;
        });
    }
    std::erase_if(columns, [](const Column& column) { return std::ranges::all_of(column.values, std::logical_not()); });
    return columns;
}

std::uint64_t column_bits(const Column& column, std::uint32_t segments) {
    return Predictor(column.values.size(), segments).bits_of(column);
}

} // namespace smelt::animation
