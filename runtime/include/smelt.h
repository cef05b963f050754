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
#define SMELT_ITEMS(Type, file, range) ((const Type*)((const char*)(file) + (range).offset))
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

/* ---- The store: packs, patches and folders of products behind one set of names ----
 *
 * What is mounted later hides what was mounted earlier. Mount before other threads use the store. Names are those of
 * products, such as "props/crate.dds". Letter case counts, except in a .dxp.bin, whose "wall" is "wall.dds". */

/* Memory must start at a multiple of 16. Both functions may be called from any thread that loads. */
typedef struct SmeltAllocator {
    void* (*allocate)(void* user, size_t size);
    void (*release)(void* user, void* memory, size_t size);
    void* user;
} SmeltAllocator;

/* `open` returns null if there is no such file. `read` returns whether it got all `size` bytes. */
typedef struct SmeltFileReader {
    void* (*open)(void* user, const char* path, uint64_t* size);
    int (*read)(void* user, void* file, uint64_t offset, void* buffer, size_t size);
    void (*close)(void* user, void* file);
    void* user;
} SmeltFileReader;

typedef struct SmeltStore SmeltStore;

/* Either may be null. Without a reader, packs are mapped into memory. */
SmeltStatus smelt_store_create(SmeltStore** store, const SmeltAllocator* allocator, const SmeltFileReader* reader);

/* Release what was loaded first. */
void smelt_store_destroy(SmeltStore* store);

/* A .pack or a .dxp.bin. A patch is mounted after the pack that it was made against. Paths are UTF-8. */
SmeltStatus smelt_mount_pack(SmeltStore* store, const char* path);

/* The bytes must outlive the store. */
SmeltStatus smelt_mount_memory(SmeltStore* store, const void* bytes, size_t size);

/* Part of an open file, as AAsset_openFileDescriptor64 gives it. The descriptor may be closed afterwards. */
SmeltStatus smelt_mount_descriptor(SmeltStore* store, int descriptor, uint64_t offset, uint64_t size);

/* Such as "game/pc". Files are looked for at each load. */
SmeltStatus smelt_mount_folder(SmeltStore* store, const char* path);

/* Its texts live as long as the store. A loose file has no id or dependencies, its type goes by its extension, and its
 * `name` is the pointer that it was asked for by. */
typedef struct SmeltEntry {
    const char* name;
    const char* type;
    const char* id;
    const char* dependencies; /* Names, one after the NUL of another. */
    uint32_t dependency_count;
    uint64_t size;
} SmeltEntry;

SmeltStatus smelt_find(const SmeltStore* store, const char* name, SmeltEntry* entry);

/* By the `id` in its asset file. */
SmeltStatus smelt_find_id(const SmeltStore* store, const char* id, SmeltEntry* entry);

/* Visits each entry of the packs that isn't hidden. */
SmeltStatus smelt_list(const SmeltStore* store, void (*visit)(void* user, const SmeltEntry* entry), void* user);

/* Checks every byte of every mounted pack. Loading checks what it uses anyway. */
SmeltStatus smelt_verify(const SmeltStore* store);

/* At a multiple of 16. A raw entry of a pack in memory isn't copied, and then `owned` is null. */
typedef struct SmeltBlob {
    const void* bytes;
    size_t size;
    void* owned;
} SmeltBlob;

SmeltStatus smelt_load(const SmeltStore* store, const char* name, SmeltBlob* blob);

/* Harmless on what failed to load, or was released before. */
void smelt_release(const SmeltStore* store, SmeltBlob* blob);

/* Part of an entry, for streaming. Only the pieces that hold it are read. */
SmeltStatus smelt_read(const SmeltStore* store, const char* name, uint64_t offset, void* buffer, size_t size);

/* ---- Textures: DDS and KTX2 ---- */

/* A number is zero where the API has no such format. Only uncompressed formats have `gl_format` and `gl_type`. */
typedef struct SmeltTextureFormat {
    uint32_t vulkan;
    uint32_t dxgi;
    uint32_t gl_internal_format;
    uint32_t gl_format;
    uint32_t gl_type;
    uint8_t block_width;
    uint8_t block_height;
    uint8_t block_bytes;
    uint8_t is_srgb;
} SmeltTextureFormat;

/* Slice i starts at bytes + i * slice_stride, and rows have no padding. Slices are each layer's faces in turn. */
typedef struct SmeltTextureLevel {
    const uint8_t* bytes;
    size_t size; /* Of one slice. */
    size_t slice_stride;
    uint32_t width;
    uint32_t height;
} SmeltTextureLevel;

#define SMELT_MOST_LEVELS 16
#define SMELT_WRAP_BORDER 3

/* All zeros for a file that Smelt didn't write. */
typedef struct SmeltTextureProperties {
    uint8_t wrap[2]; /* SmeltWrap, or SMELT_WRAP_BORDER */
    uint8_t nearest;
    uint8_t anisotropy;  /* Zero leaves it to the game. */
    uint8_t top_mips[3]; /* By SmeltQuality. */
    uint8_t border_color[4];
    float average_color[4];
} SmeltTextureProperties;

typedef struct SmeltTexture {
    SmeltTextureFormat format;
    uint32_t is_luminance; /* Red stands for grey, and green for alpha. */
    uint32_t is_cube;
    uint32_t layers; /* Zero unless it is an array. */
    uint32_t slices;
    uint32_t skipped; /* How many of the file's levels come before levels[0]. */
    uint32_t level_count;
    SmeltTextureLevel levels[SMELT_MOST_LEVELS];
    SmeltTextureProperties properties;
    SmeltBlob blob; /* To release, if it was loaded from a store. */
} SmeltTexture;

/* A view of the whole file. It refuses supercompressed KTX2, which only `smelt_load_texture` inflates. */
SmeltStatus smelt_texture_open(SmeltTexture* texture, const void* bytes, size_t size);

typedef enum SmeltQuality { SMELT_QUALITY_HIGH, SMELT_QUALITY_MEDIUM, SMELT_QUALITY_LOW } SmeltQuality;

/* Top levels are left out by the texture's own setting for that quality, then `skip` more, then until a side is at
 * most `max_size`, unless that is zero. The last level always stays. */
typedef struct SmeltMipChoice {
    SmeltQuality quality;
    uint32_t skip;
    uint32_t max_size;
} SmeltMipChoice;

/* Levels that are left out aren't read. A null choice takes all. */
SmeltStatus smelt_load_texture(const SmeltStore* store, const char* name, const SmeltMipChoice* choice,
                               SmeltTexture* texture);

/* ---- Meshes and materials ---- */

/* The four buffers are ready to upload. Every range and index in them has been checked. */
typedef struct SmeltMeshView {
    const SmeltMesh* file;
    const uint8_t* vertices;
    const uint8_t* indices;
    const uint8_t* morphs;
    const uint8_t* meshlets;
    SmeltBlob decoded; /* To release. Empty unless the mesh is compressed. */
} SmeltMeshView;

/* The store lends its allocator. It may be null for a mesh that isn't compressed. */
SmeltStatus smelt_mesh_open(SmeltMeshView* mesh, const SmeltStore* store, const void* bytes, size_t size);

/* Gives each node's matrix in the object's space. With no joints' matrices, that is the rest pose. */
void smelt_mesh_place_nodes(const SmeltMesh* mesh, const SmeltMatrix* joints, uint32_t joint_count, SmeltMatrix* nodes);

/* What to draw of a node at that distance from its `lod_origin`; null for nothing. */
const SmeltLod* smelt_node_lod(const SmeltMesh* mesh, const SmeltNode* node, float distance);

SmeltStatus smelt_material_open(const SmeltMaterial** material, const void* bytes, size_t size);

/* Null if there is none. */
const SmeltTextureSlot* smelt_material_texture(const SmeltMaterial* material, const char* slot);

/* Overwrites the first `count` numbers, or as many as the parameter has, and returns how many that was. */
uint32_t smelt_material_numbers(const SmeltMaterial* material, const char* name, float* numbers, uint32_t count);

/* ---- Hot reload: a client of `smelt watch` ----
 *
 * Nothing here waits. It connects to 127.0.0.1, and again whenever the agent goes away. */

typedef struct SmeltLiveOptions {
    /* The project's .smelt/agent.json, which is read at each attempt. Without it, give the port and the token. */
    const char* agent_file;
    uint16_t port;
    const char* token;
    /* Null for the project's first. */
    const char* platform;
    /* For a device with no shared disk: products' bytes come over the connection, and hide all that is mounted. */
    int fetch;
} SmeltLiveOptions;

typedef struct SmeltLive SmeltLive;

/* With `fetch`, no other thread may use the store during `smelt_live_poll`. */
SmeltStatus smelt_live_create(SmeltLive** live, SmeltStore* store, const SmeltLiveOptions* options);
void smelt_live_destroy(SmeltLive* live);

/* The name of a product that has changed and can be loaded, until the next call; or null. Call it every frame. */
const char* smelt_live_poll(SmeltLive* live);

/* Has the agent build a product before all else. It comes from `smelt_live_poll` when it is there. */
SmeltStatus smelt_live_request(SmeltLive* live, const char* product);

int smelt_live_is_connected(const SmeltLive* live);

/* NOLINTEND(modernize-*,readability-identifier-naming,performance-enum-size,bugprone-macro-parentheses) */

#ifdef __cplusplus
}
#endif

#endif
