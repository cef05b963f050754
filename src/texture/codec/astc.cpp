// ASTC, through Arm's astcenc.
//
// Its own threading wants a fixed team, and ours may grow or shrink at any moment. So an image is cut into strips of
// whole blocks, each of which is an image of its own to a single-threaded context.

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "texture/codec/codecs.hpp"

#include <astcenc.h>

#include <algorithm>
#include <array>
#include <list>
#include <memory>
#include <mutex>

namespace smelt::texture {
namespace {

/// Some milliseconds of encoding, so that small mips spread over threads too.
constexpr std::size_t texels_per_strip = 16384;

/// Rec. 709's shares of red, green and blue, adding up to 3 so that alpha counts as much as it does with uniform
/// weights.
constexpr std::array<float, 3> luminance_weights{0.6378F, 2.1456F, 0.2166F};

constexpr astcenc_swizzle unswizzled{ASTCENC_SWZ_R, ASTCENC_SWZ_G, ASTCENC_SWZ_B, ASTCENC_SWZ_A};

void check(astcenc_error status) {
    if (status != ASTCENC_SUCCESS) throw Error(std::string("astcenc failed with ") + astcenc_get_error_string(status));
}

/// Everything that a context is made for.
struct Purpose {
    Format format;
    unsigned flags;
    astcenc_profile profile = ASTCENC_PRF_LDR;
    float preset = ASTCENC_PRE_FASTEST;
    Weights weights = Weights::Uniform;

    bool operator==(const Purpose&) const = default;
};

struct Context {
    Purpose purpose;
    std::unique_ptr<astcenc_context, decltype(&astcenc_context_free)> handle;
};

Context make_context(const Purpose& purpose) {
    const FormatInfo& format = info(purpose.format);
    astcenc_config config;
    check(astcenc_config_init(purpose.profile, format.block_width, format.block_height, 1, purpose.preset,
                              purpose.flags, &config));
    if (purpose.weights == Weights::Luminance) {
        config.cw_r_weight = luminance_weights[0];
        config.cw_g_weight = luminance_weights[1];
        config.cw_b_weight = luminance_weights[2];
    }
    astcenc_context* handle = nullptr;
    check(astcenc_context_alloc(&config, 1, &handle));
    return {purpose, {handle, astcenc_context_free}};
}

/// Contexts between uses. Making one takes far longer than encoding a small mip.
class ContextPool {
public:
    Context take(const Purpose& purpose) {
        std::unique_lock lock(mutex_);
        const auto found = std::ranges::find(idle_, purpose, &Context::purpose);
        if (found == idle_.end()) {
            lock.unlock();
            return make_context(purpose);
        }
        Context context = std::move(*found);
        idle_.erase(found);
        return context;
    }

    void put_back(Context context) {
        const std::scoped_lock lock(mutex_);
        idle_.push_front(std::move(context));
        if (idle_.size() > capacity_) idle_.pop_back();
    }

private:
    /// Each holds megabytes, so a thread gets to keep only a few.
    const std::size_t capacity_ = std::size_t{4} * core_count();
    std::mutex mutex_;
    /// The latest used first.
    std::list<Context> idle_;
};

ContextPool& context_pool() {
    static ContextPool pool;
    return pool;
}

/// Calls `code(context, image, offset, size)` on each strip of `pixels`, with where its blocks are among all the bytes.
template <typename Code>
void for_each_strip(const Purpose& purpose, PixelView pixels, const Code& code) {
    const int block_height = info(purpose.format).block_height;
    const std::size_t row_bytes = encoded_size(purpose.format, pixels.width, 1);
    const std::size_t rows = (pixels.height + block_height - 1) / block_height;
    const std::size_t rows_per_strip = std::max<std::size_t>(texels_per_strip / block_height / pixels.width, 1);

    parallel_for(rows, rows_per_strip, [&](std::size_t begin, std::size_t end) {
        const int top = static_cast<int>(begin) * block_height;
        const int bottom = std::min(static_cast<int>(end) * block_height, pixels.height);
        // astcenc has one type for the images that it reads and those that it writes.
        void* slice = const_cast<std::uint8_t*>(pixels.row<std::uint8_t>(top));
        astcenc_image image{static_cast<unsigned>(pixels.width), static_cast<unsigned>(bottom - top), 1,
                            ASTCENC_TYPE_U8, &slice};
        Context context = context_pool().take(purpose);
        check(code(context.handle.get(), image, begin * row_bytes, (end - begin) * row_bytes));
        context_pool().put_back(std::move(context));
    });
}

float preset_for(Quality quality) {
    if (quality == Quality::Fast) return ASTCENC_PRE_FAST;
    return quality == Quality::Normal ? ASTCENC_PRE_MEDIUM : ASTCENC_PRE_THOROUGH;
}

} // namespace

void encode_astc(PixelView pixels, Format format, const EncodeOptions& options, std::span<std::uint8_t> out) {
    // The flag spares the context the tables for modes that its preset never tries.
    const Purpose purpose{format, ASTCENC_FLG_SELF_DECOMPRESS_ONLY,
                          options.srgb ? ASTCENC_PRF_LDR_SRGB : ASTCENC_PRF_LDR, preset_for(options.quality),
                          options.weights};
    for_each_strip(purpose, pixels,
                   [&](astcenc_context* context, astcenc_image& image, std::size_t offset, std::size_t size) {
                       return astcenc_compress_image(context, &image, &unswizzled, &out[offset], size, 0);
                   });
}

Bytes decode_astc(ByteView blocks, Format format, int width, int height) {
    Bytes pixels(bytes_per_pixel(Depth::U8) * width * height);
    for_each_strip({format, ASTCENC_FLG_DECOMPRESS_ONLY}, {pixels.data(), width, height},
                   [&](astcenc_context* context, astcenc_image& image, std::size_t offset, std::size_t size) {
                       return astcenc_decompress_image(context, &blocks[offset], size, &image, &unswizzled, 0);
                   });
    return pixels;
}

std::string encoder_versions() {
    return "astcenc " SMELT_ASTCENC_VERSION;
}

} // namespace smelt::texture
