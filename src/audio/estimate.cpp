#include "audio/build.hpp"
#include "audio/read/source.hpp"

namespace smelt::audio {
namespace {

constexpr std::size_t signature_size = 64;
constexpr double usual_rate = 44'100;

constexpr double seconds_per_lossy_sample = 1.2e-7;
constexpr double seconds_per_pcm_sample = 2e-8;
/// About 350 kbit/s for stereo, which few products exceed.
constexpr double bytes_per_lossy_sample = 0.5;
/// For the codecs' tables and the blocks between steps.
constexpr double working_memory = 16 << 20;

/// For 16 bits, FLAC's usual halving of that, and 128 kbit/s.
double samples_per_byte(std::optional<FileKind> kind) {
    if (kind == FileKind::Wav || kind == FileKind::Aiff) return 0.5;
    return kind == FileKind::Flac ? 1 : 6;
}

} // namespace

Estimate estimate_build(const ReadAt& file, std::uint64_t size, const Recipe& recipe) {
    const auto source_bytes = static_cast<double>(size);
    const double stretch = std::max(recipe.rate / usual_rate, 1.0);
    const double samples = source_bytes * samples_per_byte(identify(file(0, signature_size))) * stretch;
    const bool is_pcm = recipe.container == Container::Wav;
    const double product_bytes = samples * (is_pcm ? std::max(recipe.bits, 16) / 8.0 : bytes_per_lossy_sample);
    // The product is there twice while it grows, or while it is handed over.
    return {samples * (is_pcm ? seconds_per_pcm_sample : seconds_per_lossy_sample),
            static_cast<std::uint64_t>(source_bytes + 2 * product_bytes + working_memory)};
}

} // namespace smelt::audio
