#include "audio/render.hpp"

#include "audio/resample.hpp"

#include <algorithm>

namespace smelt::audio {
namespace {

/// Further than the resampling filter looks, for all but extreme ratios.
constexpr std::uint64_t filter_reach = 4096;

void decode_mixed(const Source& source, const Layout& layout, const Sink& sink) {
    const Mixer mixer(source.sound.layout, layout);
    std::vector<float> mixed;
    decode(source, [&](std::span<float> samples) {
        mixer.mix(samples, mixed);
        sink(mixed);
    });
}

/// Where a loop touches an end of the sound, what lies beyond is the loop's other end. A filter that saw silence there
/// would leave a click at the seam.
Surroundings surroundings_of(const Source& source, const Layout& layout) {
    const std::optional<Loop>& loop = source.sound.loop;
    if (!loop || (loop->start > 0 && loop->end < source.sound.frames)) return {};

    const std::uint64_t start = loop->start * layout.size();
    const std::uint64_t end = loop->end * layout.size();
    const std::uint64_t reach = filter_reach * layout.size();
    std::vector<float> head;
    std::vector<float> tail;
    std::uint64_t position = 0;
    decode_mixed(source, layout, [&](std::span<float> samples) {
        for (const float sample : samples) {
            const bool is_in_loop = position >= start && position < end;
            if (is_in_loop && position - start < reach) head.push_back(sample);
            if (is_in_loop && end - position <= reach) tail.push_back(sample);
            ++position;
        }
    });

    // A short loop goes round several times within the filter's reach.
    Surroundings around;
    while (loop->start == 0 && around.before.size() < reach) std::ranges::copy(tail, std::back_inserter(around.before));
    while (end == position && around.after.size() < reach) std::ranges::copy(head, std::back_inserter(around.after));
    return around;
}

} // namespace

void render(const Source& source, const Layout& layout, int rate, const Sink& sink) {
    if (rate == source.sound.rate) return decode_mixed(source, layout, sink);
    Resampler resampler({source.sound.rate, layout, source.sound.frames}, rate, surroundings_of(source, layout), sink);
    decode_mixed(source, layout, [&](std::span<float> samples) { resampler.add(samples); });
    resampler.finish();
}

} // namespace smelt::audio
