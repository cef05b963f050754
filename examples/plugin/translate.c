// The game's side: translate TABLE KEY

#include "string_table.h"

#include <stdio.h>
#include <stdlib.h>

int main(int argc, char** argv) {
    FILE* file = argc == 3 ? fopen(argv[1], "rb") : NULL;
    const long size = file && fseek(file, 0, SEEK_END) == 0 ? ftell(file) : 0;
    StringTable* table = size >= (long)sizeof(StringTable) ? malloc(size) : NULL;
    if (!table || fseek(file, 0, SEEK_SET) != 0 || fread(table, size, 1, file) != 1 ||
        table->magic != STRING_TABLE_MAGIC) {
        fputs("usage: translate FILE.strings KEY\n", stderr);
        return 2;
    }
    const char* text = string_find(table, argv[2], 0);
    puts(text ? text : argv[2]);
    free(table);
    fclose(file);
    return 0;
}
