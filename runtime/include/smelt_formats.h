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

/* NOLINTEND(modernize-*,readability-identifier-naming,performance-enum-size) */

#endif
