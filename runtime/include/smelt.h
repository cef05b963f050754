/* Smelt's runtime: what a game links to load and play Smelt's products. C99.
 *
 * It has no global state and throws nothing. A function that opens bytes checks them once, and gives a view that
 * points into them. Whatever takes only const pointers to what was opened may be called from any number of threads. */

#ifndef SMELT_H
#define SMELT_H

#include "smelt_formats.h"

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* NOLINTBEGIN(modernize-*,readability-identifier-naming,performance-enum-size,bugprone-macro-parentheses): this is C.
 */

typedef enum SmeltCode {
    SMELT_OK,
    SMELT_NOT_FOUND,
    SMELT_TRUNCATED,
    SMELT_CORRUPT,
    SMELT_WRONG_KIND,
    SMELT_UNSUPPORTED,
    SMELT_MISMATCH, /* Two sound files don't belong together. */
    SMELT_BAD_ARGUMENT,
    SMELT_NO_MEMORY,
    SMELT_CANT_READ
} SmeltCode;

/* The message is a static string, and never null. */
typedef struct SmeltStatus {
    SmeltCode code;
    const char* message;
} SmeltStatus;

/* What a SmeltRange or a SmeltText of an opened file leads to. */
#define SMELT_ITEMS(Type, file, range) ((const Type*)(const void*)((const char*)(file) + (range).offset))
#define SMELT_TEXT(file, text) ((const char*)(file) + (text).offset)

/* ---- Skeletons and poses ----
 *
 * A pose is a SmeltTransform for each joint, relative to its parent. A result may overwrite an input pose. */

/* Affine, column by column. */
typedef struct SmeltMatrix {
    float m[16];
} SmeltMatrix;

SmeltStatus smelt_skeleton_open(const SmeltSkeleton** skeleton, const void* bytes, size_t size);

/* A joint by its name or an alias, or -1. */
int32_t smelt_skeleton_find(const SmeltSkeleton* skeleton, const char* name);

/* A weight of 0 gives `from`, and 1 gives `to`. */
void smelt_pose_blend(const SmeltTransform* from, const SmeltTransform* to, float weight, uint32_t count,
                      SmeltTransform* result);

/* Lays a sample of an additive clip over a pose. */
void smelt_pose_add(const SmeltTransform* base, const SmeltTransform* additive, float weight, uint32_t count,
                    SmeltTransform* result);

/* Gives each joint's matrix in the object's space. */
void smelt_pose_to_object(const SmeltSkeleton* skeleton, const SmeltTransform* pose, SmeltMatrix* object);

/* palette[i] = object[joints[i]] * the ith inverse bind matrix, for the `count` of each that a SmeltSkin has. */
SmeltStatus smelt_skinning_matrices(const SmeltMatrix* object, uint32_t joint_count, const int32_t* joints,
                                    const float* inverse_binds, uint32_t count, SmeltMatrix* palette);

SmeltMatrix smelt_transform_matrix(const SmeltTransform* transform);
SmeltMatrix smelt_matrix_multiply(const SmeltMatrix* a, const SmeltMatrix* b);

/* ---- Clips ----
 *
 * Sampling allocates nothing, keeps nothing between calls, and costs the same at any time. */

typedef struct SmeltClip {
    const uint8_t* file; /* What the record's ranges count from. */
    const SmeltClipRecord* record;
    double duration; /* In seconds. */
    uint32_t joint_count;
    uint32_t weight_count;
    const char* skeleton; /* Its product; may be empty. */
} SmeltClip;

SmeltStatus smelt_clip_open(SmeltClip* clip, const void* bytes, size_t size);

/* Whether the clip was made for joints of these names, in this order. */
SmeltStatus smelt_clip_fits(const SmeltClip* clip, const SmeltSkeleton* skeleton);

/* Writes `joint_count` transforms and `weight_count` morph weights; either may be null. Beyond its ends a clip that
 * loops repeats, and any other holds still. */
void smelt_clip_sample(const SmeltClip* clip, double time, SmeltTransform* pose, float* weights);

/* The same by frame number, which may have a fraction and never loops. `root_motion` gets the way come since frame 0.
 */
void smelt_clip_sample_frame(const SmeltClip* clip, double frame, SmeltTransform* pose, float* weights,
                             SmeltTransform* root_motion);

/* How extracted root motion moves the object between two times, in its own space at `from`, across loops. */
SmeltTransform smelt_clip_root_motion(const SmeltClip* clip, double from, double to);

/* Lists the events with from <= time < to in order, across loops. Returns how many, which is at most `capacity`. */
uint32_t smelt_clip_events(const SmeltClip* clip, double from, double to, const char** names, uint32_t capacity);

typedef struct SmeltClipSet {
    const SmeltClipSetFile* file;
    uint32_t count;
} SmeltClipSet;

SmeltStatus smelt_clip_set_open(SmeltClipSet* set, const void* bytes, size_t size);

/* By the name that the clip has as a product: "hero/run.anim". */
SmeltStatus smelt_clip_set_find(const SmeltClipSet* set, const char* name, SmeltClip* clip);

/* `index` is below `count`. */
SmeltClip smelt_clip_set_at(const SmeltClipSet* set, uint32_t index);
const char* smelt_clip_set_name(const SmeltClipSet* set, uint32_t index);

/* NOLINTEND(modernize-*,readability-identifier-naming,performance-enum-size,bugprone-macro-parentheses) */

#ifdef __cplusplus
}
#endif

#endif
