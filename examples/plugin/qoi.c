// An importer: decodes a QOI image (qoiformat.org) to a plain TGA file. Mips, compression and every texture setting
// are then Smelt's work.

#include "parts.h"

#include <stdlib.h>
#include <string.h>

enum { QOI_HEADER_SIZE = 14, QOI_END_SIZE = 8, LONGEST_RUN = 62, LARGEST_SIDE = 16384, TGA_HEADER_SIZE = 18 };
enum { OP_INDEX = 0x00, OP_DIFF = 0x40, OP_LUMA = 0x80, OP_RUN = 0xc0, OP_RGB = 0xfe, OP_RGBA = 0xff };

/// In TGA's order.
typedef struct Pixel {
    uint8_t b, g, r, a;
} Pixel;

static unsigned long big_endian(const uint8_t* bytes) {
    return (unsigned long)bytes[0] << 24 | bytes[1] << 16 | bytes[2] << 8 | bytes[3];
}

static int chunk_size(uint8_t tag) {
    if (tag >= OP_RGB) return tag == OP_RGB ? 4 : 5;
    return (tag & 0xc0) == OP_LUMA ? 2 : 1;
}

static Pixel shifted(Pixel pixel, int r, int g, int b) {
    return (Pixel){(uint8_t)(pixel.b + b), (uint8_t)(pixel.g + g), (uint8_t)(pixel.r + r), pixel.a};
}

static Pixel next_pixel(const uint8_t* chunk, Pixel last, const Pixel* seen) {
    const int tag = chunk[0];
    if (tag >= OP_RGB) return (Pixel){chunk[3], chunk[2], chunk[1], tag == OP_RGBA ? chunk[4] : last.a};
    const int green = (tag & 63) - 32;
    switch (tag & 0xc0) {
    case OP_INDEX: return seen[tag];
    case OP_DIFF: return shifted(last, (tag >> 4 & 3) - 2, (tag >> 2 & 3) - 2, (tag & 3) - 2);
    case OP_LUMA: return shifted(last, green + (chunk[1] >> 4) - 8, green, green + (chunk[1] & 15) - 8);
    default: return last;
    }
}

/// Returns whether the chunks cover `count` pixels.
static int decode(const uint8_t* chunk, const uint8_t* end, Pixel* pixels, size_t count) {
    Pixel seen[64] = {{0, 0, 0, 0}};
    Pixel pixel = {0, 0, 0, 255};
    for (size_t done = 0; done < count; chunk += chunk_size(*chunk)) {
        if (chunk == end || end - chunk < chunk_size(*chunk)) return 0;
        pixel = next_pixel(chunk, pixel, seen);
        seen[(pixel.r * 3 + pixel.g * 5 + pixel.b * 7 + pixel.a * 11) % 64] = pixel;
        int repeats = *chunk >= OP_RUN && *chunk < OP_RGB ? *chunk - OP_RUN + 1 : 1;
        while (repeats-- > 0 && done < count) pixels[done++] = pixel;
    }
    return 1;
}

static void write_tga_header(uint8_t* header, unsigned long width, unsigned long height) {
    enum { TRUE_COLOR = 2, PIXEL_BITS = 32, ALPHA_BITS = 8, TOP_ROW_FIRST = 0x20 };
    memset(header, 0, TGA_HEADER_SIZE);
    header[2] = TRUE_COLOR;
    header[12] = (uint8_t)width;
    header[13] = (uint8_t)(width >> 8);
    header[14] = (uint8_t)height;
    header[15] = (uint8_t)(height >> 8);
    header[16] = PIXEL_BITS;
    header[17] = ALPHA_BITS | TOP_ROW_FIRST;
}

SmeltStatus import_qoi(SmeltContext* smelt) {
    const SmeltBytes file = smelt->source;
    if (file.size < 4 || memcmp(file.data, "qoif", 4) != 0) return smelt->fail(smelt, NULL, 0, "this is no QOI image");
    if (file.size < QOI_HEADER_SIZE + QOI_END_SIZE) return smelt->fail(smelt, NULL, 0, "the file is truncated");

    const unsigned long width = big_endian(file.data + 4);
    const unsigned long height = big_endian(file.data + 8);
    if (width == 0 || height == 0 || width > LARGEST_SIDE || height > LARGEST_SIDE) {
        return smelt->fail(smelt, NULL, 0, "the image is %lu by %lu; a side may be 1 to %d", width, height,
                           LARGEST_SIDE);
    }
    const size_t count = width * height;
    if (count / LONGEST_RUN > file.size) return smelt->fail(smelt, NULL, 0, "the file is truncated");

    const size_t size = TGA_HEADER_SIZE + count * sizeof(Pixel);
    uint8_t* tga = malloc(size);
    if (!tga) return smelt->fail(smelt, NULL, 0, "out of memory");
    write_tga_header(tga, width, height);
    const int whole = decode(file.data + QOI_HEADER_SIZE, file.data + file.size - QOI_END_SIZE,
                             (Pixel*)(tga + TGA_HEADER_SIZE), count);
    const SmeltStatus status =
        whole ? smelt->hand_over(smelt, tga, size) : smelt->fail(smelt, NULL, 0, "the file is truncated");
    free(tga);
    return status;
}
