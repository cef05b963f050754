#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "texture/codec/etc/kernels.cpp"
#include <hwy/foreach_target.h>

#include "texture/codec/etc/eac_inl.hpp"
#include "texture/codec/etc/halves_inl.hpp"
#include "texture/codec/etc/paints_inl.hpp"
#include "texture/codec/etc/planar_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace smelt::texture::HWY_NAMESPACE::etc {

template <typename Effort, Encoding Encode(const Block&, const Effort&)>
void colour_kernel(const Batch& batch, Weights weights, const Effort& effort, Encoded& out) {
    for (int first = 0; first < batch.count; first += lane_count) {
        store_encoding(Encode(Block(load_texels<3>(batch, first), weights), effort), first, out);
    }
}

void eac_kernel(const Batch& batch, EacKind kind, const EacEffort& effort, Encoded& out) {
    for (int first = 0; first < batch.count; first += lane_count) {
        store_encoding(encode_eac(EacBlock(load_texels<4>(batch, first), kind), effort), first, out);
    }
}

constexpr EtcKernels kernels{colour_kernel<PlanarEffort, encode_planar>, colour_kernel<HalvesEffort, encode_halves>,
                             colour_kernel<PaintEffort, encode_paints>, eac_kernel};

} // namespace smelt::texture::HWY_NAMESPACE::etc
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace smelt::texture {

const EtcKernels& etc_kernels(InstructionSet set) {
    return *SMELT_KERNEL(set, etc::kernels);
}

} // namespace smelt::texture
#endif
