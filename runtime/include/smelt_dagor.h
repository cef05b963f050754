/* What a texture of a Dagor project tells a game beyond SmeltTextureProperties. C99, and optional. */

#ifndef SMELT_DAGOR_H
#define SMELT_DAGOR_H

#include <stdint.h>

/* NOLINTBEGIN(modernize-*,readability-identifier-naming,performance-enum-size): this is C. */

/* Where the record lies in the DDS file, loose or from a .dxp.bin. Other textures of Smelt's have zeros there. */
#define SMELT_DAGOR_RECORD_OFFSET 64

/* Direct3D's numbers. */
enum SmeltDagorAddress {
    SMELT_DAGOR_WRAP = 1,
    SMELT_DAGOR_MIRROR,
    SMELT_DAGOR_CLAMP,
    SMELT_DAGOR_BORDER,
    SMELT_DAGOR_MIRROR_ONCE
};

/* With the game's setting s and the factor f: min(s * f, 16), f, min(s, f) and s / f. */
enum SmeltDagorAnisotropy { SMELT_DAGOR_MUL, SMELT_DAGOR_ABS, SMELT_DAGOR_MIN, SMELT_DAGOR_DIV };

enum SmeltDagorMipFilter { SMELT_DAGOR_STORED_MIPS, SMELT_DAGOR_BOX, SMELT_DAGOR_KAISER };

typedef struct SmeltDagorRecord {
    uint16_t address; /* Four bits each for u, v and w, from the lowest. */
    uint8_t anisotropy_function;
    uint8_t anisotropy_factor;
    /* For rtMipGen the file has one level, of which the game makes `mip_levels` in all. */
    uint8_t mip_filter;
    uint8_t mip_levels;
    uint16_t gamma;          /* In thousandths. */
    uint16_t kaiser_alpha;   /* In hundredths. */
    uint16_t kaiser_stretch; /* In thousandths. */
} SmeltDagorRecord;

/* NOLINTEND(modernize-*,readability-identifier-naming,performance-enum-size) */

#endif
