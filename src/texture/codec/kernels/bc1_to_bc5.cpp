// BC1 to BC5 are arrangements of three kinds of 8-byte block.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "texture/codec/kernels/bc1_to_bc5.cpp"
#include <hwy/foreach_target.h>

#include "texture/codec/kernels/bc1_inl.hpp"
#include "texture/codec/kernels/bc4_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace smelt::texture::HWY_NAMESPACE {

void encode_bc1(const Batch& batch, const Effort& effort, Encoded& out) {
    for (int first = 0; first < batch.count; first += lane_count) {
        store_blocks(encode_colours(load_texels<3>(batch, first), effort), first, out);
    }
}

void encode_bc1a(const Batch& batch, const Effort& effort, Encoded& out) {
    for (int first = 0; first < batch.count; first += lane_count) {
        store_blocks(encode_cut_out(load_texels<4>(batch, first), effort), first, out);
    }
}

void encode_bc2(const Batch& batch, const Effort& effort, Encoded& out) {
    for (int first = 0; first < batch.count; first += lane_count) {
        const Texels<4> texels = load_texels<4>(batch, first);
        BitWriter<64> alpha;
        HWY_UNROLL(16)
        for (const Colour<4>& texel : texels) alpha.put(scale(texel[3], ints(32768 / 17)), 4);
        store_blocks(join(alpha.packed(), encode_colours(take_channels<3>(texels, 0), effort)), first, out);
    }
}

void encode_bc3(const Batch& batch, const Effort& effort, Encoded& out) {
    for (int first = 0; first < batch.count; first += lane_count) {
        const Texels<4> texels = load_texels<4>(batch, first);
        const Packed<64> alpha = encode_channel<false>(take_channels<1>(texels, 3), effort);
        store_blocks(join(alpha, encode_colours(take_channels<3>(texels, 0), effort)), first, out);
    }
}

template <bool Signed>
void encode_bc4(const Batch& batch, const Effort& effort, Encoded& out) {
    for (int first = 0; first < batch.count; first += lane_count) {
        store_blocks(encode_channel<Signed>(load_texels<1>(batch, first), effort), first, out);
    }
}

template <bool Signed>
void encode_bc5(const Batch& batch, const Effort& effort, Encoded& out) {
    for (int first = 0; first < batch.count; first += lane_count) {
        const Texels<2> texels = load_texels<2>(batch, first);
        const Packed<64> red = encode_channel<Signed>(take_channels<1>(texels, 0), effort);
        store_blocks(join(red, encode_channel<Signed>(take_channels<1>(texels, 1), effort)), first, out);
    }
}

} // namespace smelt::texture::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace smelt::texture {
namespace {

/// The outermost texels are best served a little beyond the ends. The second seed leaves a level unused, which gives
/// coarse 5:6:5 ends another chance to put the others where flat blocks need them.
constexpr std::array<Seed, 2> colour_seeds{{{0.25F, 0.25F}, {-1, 0}}};

constexpr std::array<Seed, 1> channel_seeds{{{0.15F, 0.15F}}};

Effort colour_effort(Quality quality) {
    return quality == Quality::Fast ? Effort{std::span(colour_seeds).first(1), 0} : Effort{colour_seeds, 1};
}

/// One round takes 8-bit ends near enough to their best that both qualities stop there.
constexpr Effort channel_effort{channel_seeds, 0};

Plan one_pass(Kernel* kernel, Effort effort) {
    return {{{kernel, effort}}, {{kernel, effort}}};
}

} // namespace

Plan bc1_plan(const EncodeOptions& options) {
    const Effort effort = colour_effort(options.quality);
    return {{{SMELT_KERNEL(options.instruction_set, encode_bc1), effort}},
            {{SMELT_KERNEL(options.instruction_set, encode_bc1a), effort}}};
}

Plan bc2_plan(const EncodeOptions& options) {
    return one_pass(SMELT_KERNEL(options.instruction_set, encode_bc2), colour_effort(options.quality));
}

Plan bc3_plan(const EncodeOptions& options) {
    return one_pass(SMELT_KERNEL(options.instruction_set, encode_bc3), colour_effort(options.quality));
}

Plan bc4_plan(const EncodeOptions& options) {
    return one_pass(SMELT_KERNEL(options.instruction_set, encode_bc4<false>), channel_effort);
}

Plan bc4s_plan(const EncodeOptions& options) {
    return one_pass(SMELT_KERNEL(options.instruction_set, encode_bc4<true>), channel_effort);
}

Plan bc5_plan(const EncodeOptions& options) {
    return one_pass(SMELT_KERNEL(options.instruction_set, encode_bc5<false>), channel_effort);
}

Plan bc5s_plan(const EncodeOptions& options) {
    return one_pass(SMELT_KERNEL(options.instruction_set, encode_bc5<true>), channel_effort);
}

} // namespace smelt::texture
#endif
