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
        store_blocks(encode_colours<true>(load_texels<3>(batch, first), effort), first, out);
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
        store_blocks(join(alpha.packed(), encode_colours<false>(take_channels<3>(texels, 0), effort)), first, out);
    }
}

void encode_bc3(const Batch& batch, const Effort& effort, Encoded& out) {
    for (int first = 0; first < batch.count; first += lane_count) {
        const Texels<4> texels = load_texels<4>(batch, first);
        const Packed<64> alpha = encode_channel<false>(texels, 3, effort);
        store_blocks(join(alpha, encode_colours<false>(take_channels<3>(texels, 0), effort)), first, out);
    }
}

template <bool Signed>
void encode_bc4(const Batch& batch, const Effort& effort, Encoded& out) {
    for (int first = 0; first < batch.count; first += lane_count) {
        store_blocks(encode_channel<Signed>(load_texels<1>(batch, first), 0, effort), first, out);
    }
}

template <bool Signed>
void encode_bc5(const Batch& batch, const Effort& effort, Encoded& out) {
    for (int first = 0; first < batch.count; first += lane_count) {
        const Texels<2> texels = load_texels<2>(batch, first);
        const Packed<64> red = encode_channel<Signed>(texels, 0, effort);
        store_blocks(join(red, encode_channel<Signed>(texels, 1, effort)), first, out);
    }
}

} // namespace smelt::texture::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace smelt::texture {
namespace {

Effort colour_effort(const EncodeOptions& options) {
    Effort effort{.seeds = usual_seeds, .weights = options.weights};
    if (options.quality == Quality::Fast) effort.seeds = effort.seeds.first(1);
    if (options.quality == Quality::Best) {
        effort.trials = varied_seeds;
        effort.nudges = 1;
    }
    return effort;
}

/// One seed takes 8-bit ends near enough to their best that `Normal` stops there too.
Effort channel_effort(const EncodeOptions& options) {
    Effort effort{.seeds = std::span(usual_seeds).first(1)};
    if (options.quality == Quality::Best) {
        effort.trials = std::span(varied_seeds).first(7);
        effort.nudges = 1;
    }
    return effort;
}

Plan one_pass(Kernel* kernel, Effort effort) {
    return {{{kernel, effort}}, {{kernel, effort}}};
}

} // namespace

Plan bc1_plan(const EncodeOptions& options) {
    const Effort effort = colour_effort(options);
    return {{{SMELT_KERNEL(options.instruction_set, encode_bc1), effort}},
            {{SMELT_KERNEL(options.instruction_set, encode_bc1a), effort}}};
}

Plan bc2_plan(const EncodeOptions& options) {
    return one_pass(SMELT_KERNEL(options.instruction_set, encode_bc2), colour_effort(options));
}

Plan bc3_plan(const EncodeOptions& options) {
    return one_pass(SMELT_KERNEL(options.instruction_set, encode_bc3), colour_effort(options));
}

Plan bc4_plan(const EncodeOptions& options) {
    return one_pass(SMELT_KERNEL(options.instruction_set, encode_bc4<false>), channel_effort(options));
}

Plan bc4s_plan(const EncodeOptions& options) {
    return one_pass(SMELT_KERNEL(options.instruction_set, encode_bc4<true>), channel_effort(options));
}

Plan bc5_plan(const EncodeOptions& options) {
    return one_pass(SMELT_KERNEL(options.instruction_set, encode_bc5<false>), channel_effort(options));
}

Plan bc5s_plan(const EncodeOptions& options) {
    return one_pass(SMELT_KERNEL(options.instruction_set, encode_bc5<true>), channel_effort(options));
}

} // namespace smelt::texture
#endif
