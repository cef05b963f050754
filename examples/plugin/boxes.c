// A toy mesh format for blocking out levels. Each line is a box: NAME X Y Z WIDTH HEIGHT DEPTH, in metres, standing on
// that point. It becomes an OBJ file, which Smelt's `model` type takes from there.

#include "parts.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_LINE = 256, OBJ_BYTES_PER_BOX = 1024 };

typedef struct Box {
    char name[64];
    float place[3];
    float size[3];
} Box;

/// Returns how many bytes it wrote.
static size_t write_box(char* obj, const Box* box) {
    // Corner i is on the high side of axis a where bit a of i is set. OBJ counts back from the last corner, which is
    // -1.
    static const int faces[6][4] = {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4}, {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};
    char* end = obj + sprintf(obj, "o %s\n", box->name);
    for (int i = 0; i < 8; ++i) {
        end += sprintf(end, "v %.9g %.9g %.9g\n", box->place[0] + box->size[0] * ((i & 1) ? 0.5 : -0.5),
                       box->place[1] + box->size[1] * ((i & 2) ? 1.0 : 0.0),
                       box->place[2] + box->size[2] * ((i & 4) ? 0.5 : -0.5));
    }
    for (int i = 0; i < 6; ++i) {
        end += sprintf(end, "f %d %d %d %d\n", faces[i][0] - 8, faces[i][1] - 8, faces[i][2] - 8, faces[i][3] - 8);
    }
    return (size_t)(end - obj);
}

static int read_box(const char* line, Box* box) {
    char extra = 0;
    // NOLINTNEXTLINE(cert-err34-c): a number that overflows is infinite, which the model type refuses.
    return sscanf(line, "%63s %f %f %f %f %f %f %c", box->name, &box->place[0], &box->place[1], &box->place[2],
                  &box->size[0], &box->size[1], &box->size[2], &extra) == 7;
}

SmeltStatus import_boxes(SmeltContext* smelt) {
    const char *text = (const char*)smelt->source.data, *const text_end = text + smelt->source.size;
    if (smelt->source.size >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0) text += 3;
    size_t lines = 1, size = 0;
    for (const char* c = text; c < text_end; ++c) lines += *c == '\n';
    char* obj = malloc(lines * OBJ_BYTES_PER_BOX);
    if (!obj) return smelt->fail(smelt, NULL, 0, "there are too many boxes");

    SmeltStatus status = SMELT_OK;
    for (int number = 1; text < text_end && status == SMELT_OK; ++number) {
        const char* found = memchr(text, '\n', (size_t)(text_end - text));
        const size_t length = (size_t)((found ? found : text_end) - text);
        char line[LONGEST_LINE] = {0};
        memcpy(line, text, length < LONGEST_LINE ? length : LONGEST_LINE - 1);
        text += length + (found != NULL);

        Box box;
        const char first = line[strspn(line, " \t\r")];
        if (first == '\0' || first == '#') continue;
        if (length < LONGEST_LINE && read_box(line, &box)) {
            size += write_box(obj + size, &box);
        } else {
            status = smelt->fail(smelt, NULL, number, "a box is NAME X Y Z WIDTH HEIGHT DEPTH");
        }
    }
    if (status == SMELT_OK) status = smelt->hand_over(smelt, obj, size);
    free(obj);
    return status;
}
