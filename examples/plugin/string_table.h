// The .strings product, shared by the compiler and the game. It is used in place, on little-endian machines.
//
// As in gettext, a key is "MSGID" or "CONTEXT\4MSGID", plural forms follow each other with a zero after each, and the
// text of the key "" is the file's header.

#ifndef STRING_TABLE_H
#define STRING_TABLE_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define STRING_TABLE_MAGIC 0x31525453u // "STR1"

/// `key` and `text` are offsets from the start of the table. `forms` is 0 in an empty slot.
typedef struct StringSlot {
    uint32_t hash, key, text, forms;
} StringSlot;

/// `slot_count` is a power of two, and at most half of the slots are used.
typedef struct StringTable {
    uint32_t magic, slot_count;
    StringSlot slots[];
} StringTable;

/// FNV-1a.
static inline uint32_t string_hash(const char* key) {
    uint32_t hash = 2166136261u;
    for (; *key; ++key) hash = (hash ^ (uint8_t)*key) * 16777619u;
    return hash;
}

/// The slot that holds `key`, or the empty one where it belongs.
static inline uint32_t string_slot(const StringTable* table, const char* key) {
    const uint32_t hash = string_hash(key);
    for (uint32_t probe = hash;; ++probe) {
        const uint32_t index = probe & (table->slot_count - 1);
        const StringSlot* slot = &table->slots[index];
        if (slot->forms == 0 || (slot->hash == hash && strcmp((const char*)table + slot->key, key) == 0)) return index;
    }
}

/// Null if there is no such translation. `form` is 0 unless the message has plurals.
static inline const char* string_find(const StringTable* table, const char* key, uint32_t form) {
    const StringSlot* slot = &table->slots[string_slot(table, key)];
    if (form >= slot->forms) return NULL;
    const char* text = (const char*)table + slot->text;
    for (; form > 0; --form) text += strlen(text) + 1;
    return text;
}

#endif
