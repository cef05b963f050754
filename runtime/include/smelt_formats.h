/* The layouts of Smelt's own products, in C99.
 *
 * Each is little-endian and usable in place: load it at an address that is a multiple of 16, check the header, and
 * follow the ranges. Every struct is free of padding. */

#ifndef SMELT_FORMATS_H
#define SMELT_FORMATS_H

#include <stdint.h>

/* NOLINTBEGIN(modernize-*,readability-identifier-naming,performance-enum-size): this is C. */

/* `count` items, starting `offset` bytes into the file. */
typedef struct SmeltRange {
    uint32_t offset;
    uint32_t count;
} SmeltRange;

/* UTF-8. A NUL follows, which `count` leaves out. */
typedef SmeltRange SmeltText;

/* What every file starts with. */
typedef struct SmeltHeader {
    char magic[4];
    uint32_t version;
    /* Of the whole file, in bytes. */
    uint32_t size;
} SmeltHeader;

/* ---- NAME.material ---- */

#define SMELT_MATERIAL_MAGIC "SMTL"
#define SMELT_MATERIAL_VERSION 1

enum SmeltAlphaMode { SMELT_ALPHA_OPAQUE, SMELT_ALPHA_MASK, SMELT_ALPHA_BLEND };
enum SmeltWrap { SMELT_WRAP_REPEAT, SMELT_WRAP_CLAMP, SMELT_WRAP_MIRROR };

typedef struct SmeltTextureSlot {
    SmeltText name;
    /* The texture's product. */
    SmeltText texture;
    uint32_t uv_set;
    /* SmeltWrap, along u and v. */
    uint16_t wrap[2];
    /* Coordinates are scaled, then rotated by so many radians, then offset, as glTF's KHR_texture_transform does. */
    float scale[2];
    float rotation;
    float offset[2];
} SmeltTextureSlot;

/* Numbers or a text. False and true are the numbers 0 and 1. */
typedef struct SmeltParameter {
    SmeltText name;
    SmeltRange numbers; /* float */
    SmeltText text;
} SmeltParameter;

typedef struct SmeltMaterial {
    SmeltHeader header;
    uint32_t alpha_mode; /* SmeltAlphaMode */
    float alpha_cutoff;
    uint32_t double_sided;
    SmeltRange shaders;    /* SmeltText: products, in the source's order */
    SmeltRange textures;   /* SmeltTextureSlot, sorted bytewise by name */
    SmeltRange parameters; /* SmeltParameter, likewise */
} SmeltMaterial;

/* ---- NAME.skeleton ---- */

#define SMELT_SKELETON_MAGIC "SSKL"
#define SMELT_SKELETON_VERSION 1

/* Scales, then rotates, then moves. Lengths are metres, Y is up, and the axes are right-handed. */
typedef struct SmeltTransform {
    float translation[3];
    float rotation[4]; /* A unit quaternion: x, y, z, w. */
    float scale[3];
} SmeltTransform;

/* In a composite, a part's own name for the joint that it is attached to. */
typedef struct SmeltJointAlias {
    SmeltText name;
    int32_t joint;
} SmeltJointAlias;

/* The first three have an item for each joint. */
typedef struct SmeltSkeleton {
    SmeltHeader header;
    SmeltRange names;     /* SmeltText */
    SmeltRange parents;   /* int32_t: an earlier joint, or -1 */
    SmeltRange bind_pose; /* SmeltTransform, relative to the parent */
    SmeltRange aliases;   /* SmeltJointAlias */
} SmeltSkeleton;

/* ---- NAME.mesh ----
 *
 * Nodes place meshes, a mesh has a subset for each material, and the geometry of all of them lies in four buffers.
 * The conventions are glTF's: triangles wind counter-clockwise unless their node mirrors, v grows downwards, colours
 * are linear, and lights and cameras face along -Z. An int32_t is an index, or -1 for none. */

#define SMELT_MESH_MAGIC "SMSH"
#define SMELT_MESH_VERSION 1

enum SmeltCodec {
    SMELT_CODEC_VERTICES,  /* meshopt_decodeVertexBuffer */
    SMELT_CODEC_TRIANGLES, /* meshopt_decodeIndexBuffer */
    /* These take no input. They apply meshopt_decodeFilterOct to the first 4 or 8 bytes of each item, in place. */
    SMELT_CODEC_OCTAHEDRAL8,
    SMELT_CODEC_OCTAHEDRAL16
};

/* Takes the next `input_size` bytes, and gives `count` items, `stride` bytes apart, from `offset` in the buffer. */
typedef struct SmeltDecodeStep {
    uint32_t codec; /* SmeltCodec */
    uint32_t input_size;
    uint32_t offset;
    uint32_t count;
    uint32_t stride;
} SmeltDecodeStep;

/* With no steps, `bytes` are the buffer, and start at a multiple of 16. Otherwise they are one zstd frame, which holds
 * the steps' input. */
typedef struct SmeltBuffer {
    uint32_t size;
    SmeltRange bytes;
    SmeltRange steps; /* SmeltDecodeStep */
} SmeltBuffer;

/* `count` items, starting `offset` bytes into a buffer. */
typedef SmeltRange SmeltBufferRange;

enum SmeltSemantic {
    SMELT_POSITION,
    SMELT_NORMAL,
    SMELT_TANGENT, /* The bitangent is cross(normal, xyz) * w. */
    SMELT_UV,
    SMELT_COLOR,
    SMELT_JOINTS, /* Four places in the skin's palette. Set 1 holds the fifth to the eighth. */
    SMELT_WEIGHTS /* The strongest first. Those of a vertex sum to one. */
};

/* Vulkan, OpenGL, Direct3D and Metal fetch all of these. */
enum SmeltVertexFormat {
    SMELT_FLOAT32X2,
    SMELT_FLOAT32X3,
    SMELT_FLOAT32X4,
    SMELT_UNORM16X2,
    SMELT_UNORM16X4,
    SMELT_SNORM16X4,
    SMELT_UINT16X4,
    SMELT_UNORM8X4,
    SMELT_SNORM8X4,
    SMELT_UINT8X4
};

typedef struct SmeltAttribute {
    uint8_t semantic; /* SmeltSemantic */
    uint8_t set;
    uint16_t format; /* SmeltVertexFormat */
    uint32_t offset; /* Within a vertex. */
    /* The value is what the GPU fetches, times `scale`, plus `bias`. They are 1 and 0 except for positions and UVs
     * that the settings quantise. */
    float scale[3];
    float bias[3];
} SmeltAttribute;

typedef struct SmeltBounds {
    float min[3];
    float max[3];
} SmeltBounds;

/* What a morph target adds to a vertex at a weight of one. */
typedef struct SmeltMorphDelta {
    uint32_t vertex;
    float position[3];
    float normal[3];
} SmeltMorphDelta;

typedef struct SmeltSubset {
    int32_t material;
    SmeltBounds bounds;        /* Of its vertices, before morphs, skins and nodes move them. */
    SmeltBufferRange vertices; /* The offset is a multiple of 16 and of `vertex_size`. */
    uint16_t vertex_size;
    uint16_t index_size;   /* 2 or 4 */
    SmeltRange attributes; /* SmeltAttribute, the position first */
    SmeltRange morphs;     /* For each of the mesh's targets, a SmeltBufferRange of SmeltMorphDelta, by vertex. */
} SmeltSubset;

typedef struct SmeltMorphTarget {
    SmeltText name;
    float default_weight;
} SmeltMorphTarget;

typedef struct SmeltNodeMesh {
    SmeltText name;
    SmeltRange subsets; /* SmeltSubset */
    SmeltRange targets; /* SmeltMorphTarget */
} SmeltNodeMesh;

/* Faces away from the eye if dot(center - eye, cone_axis) >= cone_cutoff * length(center - eye) + radius. */
typedef struct SmeltMeshlet {
    SmeltBufferRange vertices;  /* uint32_t: of the subset */
    SmeltBufferRange triangles; /* uint8_t[3]: of those */
    float center[3];
    float radius;
    float cone_axis[3];
    float cone_cutoff;
} SmeltMeshlet;

/* A subset's triangles at one level of detail. There may be none. */
typedef struct SmeltDraw {
    SmeltBufferRange indices;  /* They count from the subset's first vertex. */
    SmeltBufferRange meshlets; /* SmeltMeshlet: the same triangles again, if the settings ask for them */
} SmeltDraw;

/* Drawn while nearest <= distance < farthest, where the distance is from the eye to the node's `lod_origin`. */
typedef struct SmeltLod {
    uint32_t level; /* Zero is the finest. */
    float nearest;
    float farthest;   /* FLT_MAX for no limit. */
    float error;      /* About how far a generated level strays from the finest, in metres. */
    SmeltRange draws; /* SmeltDraw, one for each subset */
} SmeltLod;

/* A vertex lands at the weighted sum of joint matrix * inverse bind * position, whatever its node's transform. */
typedef struct SmeltSkin {
    SmeltRange joints;        /* int32_t: of the skeleton */
    SmeltRange inverse_binds; /* float[16], column by column */
} SmeltSkin;

enum SmeltLightKind { SMELT_LIGHT_DIRECTIONAL, SMELT_LIGHT_POINT, SMELT_LIGHT_SPOT };

/* As glTF's KHR_lights_punctual. */
typedef struct SmeltLight {
    uint32_t kind; /* SmeltLightKind */
    float color[3];
    float intensity;
    float range; /* Zero for no limit. */
    float inner_angle;
    float outer_angle;
} SmeltLight;

typedef struct SmeltCamera {
    uint32_t orthographic;
    float height; /* The whole vertical angle in radians or, if orthographic, the whole height. */
    float aspect; /* Width over height; zero leaves it to the window. */
    float near_plane;
    float far_plane; /* Zero for no limit. */
} SmeltCamera;

enum SmeltNodeFlag { SMELT_NODE_COLLISION = 1 /* Its mesh is exact, and not meant to be drawn. */ };

typedef struct SmeltNode {
    SmeltText name;
    int32_t parent; /* An earlier node. */
    int32_t joint;  /* Of the skeleton. In a pose, its matrix replaces the parent's times `local`. */
    SmeltTransform local;
    uint32_t flags; /* SmeltNodeFlag */
    int32_t mesh;   /* Nodes that share one are instances of it. */
    int32_t skin;
    int32_t light;
    int32_t camera;
    int32_t lod_origin;    /* The node itself, or its LOD group; -1 is the model's origin. */
    SmeltRange lods;       /* SmeltLod, the finest first; at least one if it has a mesh */
    SmeltRange properties; /* SmeltParameter, sorted bytewise by name */
} SmeltNode;

typedef struct SmeltMeshMaterial {
    SmeltText name;
    SmeltText product; /* May be empty. */
} SmeltMeshMaterial;

typedef struct SmeltMesh {
    SmeltHeader header;
    SmeltBounds bounds;   /* Of every node's mesh, in the rest pose. */
    SmeltText skeleton;   /* Its product; may be empty. */
    SmeltRange nodes;     /* SmeltNode */
    SmeltRange meshes;    /* SmeltNodeMesh */
    SmeltRange materials; /* SmeltMeshMaterial */
    SmeltRange skins;     /* SmeltSkin */
    SmeltRange lights;    /* SmeltLight */
    SmeltRange cameras;   /* SmeltCamera */
    SmeltBuffer vertices;
    SmeltBuffer indices;
    SmeltBuffer morphs;
    SmeltBuffer meshlets;
} SmeltMesh;

/* ---- NAME.anim and NAME.animset ----
 *
 * docs/formats.md gives the bits of constants, streams and keys. Eight bytes that a reader may load follow each. */

#define SMELT_CLIP_MAGIC "SANM"
#define SMELT_CLIP_VERSION 1
#define SMELT_CLIP_SET_MAGIC "SANS"
#define SMELT_CLIP_SET_VERSION 1

enum SmeltClipFlag {
    SMELT_CLIP_LOOPS = 1,
    SMELT_CLIP_ADDITIVE = 2,
    SMELT_CLIP_ROOT_MOTION = 4, /* It is stored as one more joint, after the skeleton's. */
    SMELT_CLIP_KEYFRAMES = 8    /* It has tracks, and no streams. */
};

/* What a stream starts with. */
typedef struct SmeltStream {
    uint32_t size;
    uint32_t columns;
    uint32_t segments;
    uint32_t key_row_size;
} SmeltStream;

enum SmeltKeyFormat {
    SMELT_KEY_TRANSLATION, /* float[3] */
    SMELT_KEY_SCALE,       /* float[3] */
    SMELT_KEY_WEIGHT,      /* float */
    SMELT_KEY_ROTATION48,
    SMELT_KEY_ROTATION64,
    SMELT_KEY_ROTATION128 /* float[4] */
};

typedef struct SmeltKeyedTrack {
    uint16_t target;   /* A joint or a weight. */
    uint16_t format;   /* SmeltKeyFormat */
    SmeltRange frames; /* Ascending; of 1, 2 or 4 bytes, as the clip's last frame needs. */
    uint32_t values;   /* An offset. */
} SmeltKeyedTrack;

typedef struct SmeltEvent {
    SmeltText name;
    float time;
} SmeltEvent;

/* The next `count` weights are those of the morph targets of this node's mesh. */
typedef struct SmeltMorphedNode {
    SmeltText name;
    uint32_t count;
} SmeltMorphedNode;

typedef struct SmeltClipRecord {
    uint32_t frames;
    float rate;
    uint32_t joints;
    uint32_t weights;
    uint32_t flags;         /* SmeltClipFlag */
    uint32_t skeleton_hash; /* Of its joints' names, in order. */
    float translation_range;
    float scale_range;
    SmeltRange constants; /* bytes */
    SmeltRange data;      /* The uint32_t offsets of streams, or SmeltKeyedTrack in the order of their targets. */
    SmeltRange events;    /* SmeltEvent, by time */
    SmeltRange morphs;    /* SmeltMorphedNode */
    SmeltText skeleton;   /* Its product; may be empty. */
    /* The rest is for tools: the largest error in metres, where it is, and the joints' names and the tags. */
    float error;
    uint32_t error_joint;
    uint32_t error_frame;
    SmeltRange labels; /* bytes */
} SmeltClipRecord;

typedef struct SmeltClipFile {
    SmeltHeader header;
    uint32_t checksum; /* The low half of XXH64 of all that follows it. */
    SmeltClipRecord clip;
} SmeltClipFile;

typedef struct SmeltClipSetFile {
    SmeltHeader header;
    uint32_t checksum;
    SmeltRange names; /* SmeltText: the clips' products, sorted bytewise */
    SmeltRange clips; /* SmeltClipRecord */
    /* Of the clips as files of their own, in bytes. */
    uint32_t separate_size;
} SmeltClipSetFile;

/* ---- NAME.pack ----
 *
 * The header, the entries' bytes, then the directory: slots, the order, and the records. A checksum is XXH64. */

#define SMELT_PACK_MAGIC "SPAK"
#define SMELT_PACK_VERSION 1

typedef struct SmeltPackHeader {
    char magic[4];
    uint32_t version;
    uint64_t size;
    uint64_t directory; /* An offset, and a multiple of 16. */
    uint32_t entries;
    uint32_t slots;    /* A power of two. */
    uint64_t identity; /* A hash of what its entries are called and hold. */
    uint64_t base;     /* In a patch, the identity of the pack that it was made against; otherwise zero. */
    uint64_t recipe;   /* A hash of how entries were compressed. */
    uint64_t checksum; /* Of the fields above. */
} SmeltPackHeader;

/* Leads to a record. Names and ids share one hash table of these, and the order lists one for each entry, by name. */
typedef struct SmeltPackSlot {
    uint32_t record; /* In eights of bytes from the directory's start; zero for none. */
    uint32_t check;
} SmeltPackSlot;

/* A run of an entry's bytes that can be read alone. It is one zstd frame, unless its two sizes are equal. */
typedef struct SmeltPackPiece {
    uint32_t stored_size;
    uint32_t size;
    uint64_t checksum; /* Of the stored bytes. */
} SmeltPackPiece;

enum SmeltEntryFlag { SMELT_ENTRY_COMPRESSED = 1, SMELT_ENTRY_REMOVED = 2 /* Only in a patch. */ };

/* Its pieces follow, and then texts that end in a NUL: the name, the type, the id and each dependency. */
typedef struct SmeltPackRecord {
    uint64_t checksum;    /* Of the rest of the record. */
    uint32_t record_size; /* A multiple of 8. */
    uint32_t pieces;
    uint64_t offset; /* Of the first piece, and a multiple of 16. The others follow with no gaps. */
    uint64_t size;
    uint8_t digest[16]; /* The first half of the content's SHA-256. */
    uint32_t dependencies;
    uint16_t name_size;
    uint16_t flags; /* SmeltEntryFlag */
} SmeltPackRecord;

/* NOLINTEND(modernize-*,readability-identifier-naming,performance-enum-size) */

#endif
