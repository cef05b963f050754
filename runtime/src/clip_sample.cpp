// Joints are sampled a batch at a time: their columns are unpacked onto the stack, and then assembled four at once.

#include "clip_sample.hpp"

#include "avx2.hpp"
#include "stream_place.hpp"
#include "wide.hpp"
#include "words.hpp"

#include <algorithm>

namespace smelt::runtime {
namespace {

constexpr float per_constant_unit = 1.0F / (1U << 31);

/// Gives the constants of four joints after another, vector by vector.
class ConstantReader {
public:
    explicit ConstantReader(const SmeltClip& clip)
        : counts_(clip.file + clip.record->constants.offset), planes_(counts_ + (stored_joints(*clip.record) + 3) / 4) {
    }

    bool has(std::uint32_t group, ConstantVector vector) const { return plane_count(counts_[group], vector) > 0; }

    SMELT_INLINE WideVector next(std::uint32_t group, ConstantVector vector, float range) {
        static constexpr std::uint8_t zeros[16]{};
        const unsigned count = plane_count(counts_[group], vector);
        const auto plane = [&](unsigned i) { return i < count ? planes_ + i * plane_size : zeros; };
        const std::uint8_t* planes[most_planes]{planes_, plane(1), plane(2)};
        planes_ += count * plane_size;
        Words x, y, z;
        join_planes(planes, x, y, z);
        return WideVector{to_floats(x), to_floats(y), to_floats(z)} * Lanes::of(range * per_constant_unit);
    }

private:
    const std::uint8_t* counts_;
    const std::uint8_t* planes_;
};

class Streams {
public:
    Streams(const SmeltClip& clip, std::uint32_t frame)
        : count_((clip.record->flags & SMELT_CLIP_KEYFRAMES) != 0 ? 0 : clip.record->data.count) {
        const auto* offsets = SMELT_ITEMS(std::uint32_t, clip.file, clip.record->data);
        for (std::uint32_t i = 0; i < count_; ++i) places_[i].start(clip.file + offsets[i], clip.record->frames, frame);
    }

    /// Fills the batch with `count` slots. A slot with no column is zero.
    void read(std::uint32_t first, std::uint32_t count, Batch& batch) {
        std::fill_n(batch.from, count, 0.0F);
        std::fill_n(batch.to, count, 0.0F);
        for (std::uint32_t i = 0; i < count_; ++i) {
            read_columns_by_eights(places_[i], first, count, batch);
            read_columns_by_fours(places_[i], first, count, batch);
        }
    }

private:
    std::uint32_t count_;
    StreamPlace places_[most_streams];
};

SMELT_INLINE WideVector load_vector(const float* lanes) {
    return {Lanes::load(lanes), Lanes::load(lanes + 4), Lanes::load(lanes + 8)};
}

/// From modified Rodrigues parameters. Its length is 1 + dot(v, v), which one normalisation at the end takes out.
SMELT_INLINE WideRotation to_rotation(const WideVector& v) {
    return {v + v, Lanes::of(1) - dot(v, v)};
}

/// The rotations aren't normalised yet.
SMELT_INLINE WideTransform assemble(const SmeltClipRecord& clip, ConstantReader& constants, std::uint32_t group,
                                    const float* from, const float* to, Lanes fraction) {
    const Lanes one = Lanes::of(1), two = Lanes::of(2);
    const auto between = [&](Channel first) {
        return lerp(load_vector(from + first * 4), load_vector(to + first * 4), fraction);
    };
    WideTransform four{between(TranslationChannel)};
    if (constants.has(group, BaseTranslation))
        four.translation = four.translation + constants.next(group, BaseTranslation, clip.translation_range);

    // Blending the parameters instead would be wrong wherever they wrap round.
    const WideRotation start = to_rotation(load_vector(from + RotationChannel * 4));
    const WideRotation end = to_rotation(load_vector(to + RotationChannel * 4));
    WideRotation turn = mix(start, (one - fraction) * (two - end.w), end, fraction * (two - start.w));
    if (constants.has(group, Before)) turn = to_rotation(constants.next(group, Before, 1)) * turn;
    if (constants.has(group, After)) turn = turn * to_rotation(constants.next(group, After, 1));
    four.rotation = turn;

    four.scale = WideVector{one, one, one} + between(ScaleChannel);
    if (constants.has(group, BaseScale)) four.scale = four.scale + constants.next(group, BaseScale, clip.scale_range);
    return four;
}

SMELT_INLINE void deliver(const SmeltClip& clip, WideTransform four, std::uint32_t joint, const Sample& sample) {
    four.rotation = normalized(four.rotation);
    const bool is_whole = sample.pose && joint + 4 <= clip.joint_count;
    SmeltTransform spare[4];
    store_transforms(four, is_whole ? sample.pose + joint : spare, 4);
    for (std::uint32_t i = joint; !is_whole && i < std::min(joint + 4, stored_joints(*clip.record)); ++i) {
        if (i < clip.joint_count && sample.pose) sample.pose[i] = spare[i - joint];
        if (i == clip.joint_count && sample.root_motion) *sample.root_motion = spare[i - joint];
    }
}

SMELT_INLINE void sample_joints(const SmeltClip& clip, Moment moment, Streams& streams, Batch& batch,
                                const Sample& sample) {
    const std::uint32_t joints = stored_joints(*clip.record);
    ConstantReader constants(clip);
    for (std::uint32_t first = 0; first < joints; first += Batch::joints) {
        const std::uint32_t count = std::min(Batch::joints, joints - first);
        streams.read(slot_of(first, 0), first_weight_slot(count), batch);
        // In two short loops, the CPU works on one group while another waits for its square root.
        WideTransform groups[Batch::joints / 4];
        for (std::uint32_t i = 0; i < count; i += 4) {
            groups[i / 4] = assemble(*clip.record, constants, (first + i) / 4, batch.from + slot_of(i, 0),
                                     batch.to + slot_of(i, 0), Lanes::of(moment.fraction));
        }
        for (std::uint32_t i = 0; i < count; i += 4) deliver(clip, groups[i / 4], first + i, sample);
    }
}

#ifdef SMELT_AVX2
/// The same arithmetic, in instructions that overwrite neither operand.
SMELT_AVX2 void sample_joints_with_avx2(const SmeltClip& clip, Moment moment, Streams& streams, Batch& batch,
                                        const Sample& sample) {
    sample_joints(clip, moment, streams, batch, sample);
}
#endif

void sample_joints_on_this_cpu(const SmeltClip& clip, Moment moment, Streams& streams, Batch& batch,
                               const Sample& sample) {
#ifdef SMELT_AVX2
    if (has_avx2()) return sample_joints_with_avx2(clip, moment, streams, batch, sample);
#endif
    sample_joints(clip, moment, streams, batch, sample);
}

void sample_weights(const SmeltClip& clip, Moment moment, Streams& streams, Batch& batch, float* weights) {
    for (std::uint32_t first = 0; first < clip.weight_count; first += Batch::slots) {
        const std::uint32_t count = std::min(Batch::slots, clip.weight_count - first);
        streams.read(first_weight_slot(stored_joints(*clip.record)) + first, count, batch);
        for (std::uint32_t i = 0; i < count; ++i)
            weights[first + i] = batch.from[i] + (batch.to[i] - batch.from[i]) * moment.fraction;
    }
}

/// Any number will do, NaN included.
Moment moment_of(const SmeltClip& clip, double frame) {
    const std::uint32_t last = clip.record->frames - 1;
    if (!(frame > 0) || last == 0) return {0, 0};
    if (frame >= last) return {last - 1, 1};
    const auto whole = static_cast<std::uint32_t>(frame);
    return {whole, static_cast<float>(frame - whole)};
}

} // namespace
} // namespace smelt::runtime

using namespace smelt::runtime;

void smelt_clip_sample_frame(const SmeltClip* clip, double frame, SmeltTransform* pose, float* weights,
                             SmeltTransform* root_motion) {
    const Moment moment = moment_of(*clip, frame);
    const Sample sample{pose, weights, root_motion};
    if (root_motion) *root_motion = {{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}};
    Streams streams(*clip, moment.frame);
    Batch batch;
    sample_joints_on_this_cpu(*clip, moment, streams, batch, sample);
    if (weights) sample_weights(*clip, moment, streams, batch, weights);
    if ((clip->record->flags & SMELT_CLIP_KEYFRAMES) != 0) sample_keyed_tracks(*clip, moment, sample);
}
