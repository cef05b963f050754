// A compiler: turns a gettext .po file into the table of string_table.h.

#include "parts.h"
#include "string_table.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

enum { LARGEST_SOURCE = 64 << 20, SHORTEST_MESSAGE = sizeof "msgid\"\"msgstr\"\"" - 1 };

typedef struct Message {
    const char* key;
    const char* text;
    uint32_t forms;
    int line;
} Message;

typedef struct Reader {
    SmeltContext* smelt;
    /// In a copy of the source that a zero ends.
    const char* at;
    int line;
    /// Whether comments have marked the coming message.
    int fuzzy;
    /// Where the next decoded character goes. Quotes and keywords make the source longer than all its strings.
    char* out;
} Reader;

/// Returns 0, as every reading function does on failure.
static int refuse(Reader* reader, const char* problem) {
    reader->smelt->fail(reader->smelt, NULL, reader->line, "%s", problem);
    return 0;
}

static void skip_comment(Reader* reader) {
    const char kind = reader->at[1];
    // Flags before an obsolete message are that one's.
    if (kind == '~') reader->fuzzy = 0;
    for (; *reader->at && *reader->at != '\n' && *reader->at != '\r'; ++reader->at) {
        if (kind == ',' && strncmp(reader->at, "fuzzy", 5) == 0) reader->fuzzy = 1;
    }
}

/// The next character that isn't a space or in a comment.
static char peek(Reader* reader) {
    for (;; ++reader->at) {
        if (*reader->at == '#') skip_comment(reader);
        if (!isspace((unsigned char)*reader->at)) return *reader->at;
        reader->line += *reader->at == '\n';
    }
}

static int take(Reader* reader, const char* word) {
    peek(reader);
    if (strncmp(reader->at, word, strlen(word)) != 0) return 0;
    reader->at += strlen(word);
    return 1;
}

/// Decodes quoted pieces as one string.
static int read_string(Reader* reader) {
    static const char escapes[] = "abfnrtv\"\\", meanings[] = "\a\b\f\n\r\t\v\"\\";
    if (peek(reader) != '"') return refuse(reader, "expected a string in quotes");
    while (take(reader, "\"")) {
        for (char c; (c = *reader->at++) != '"'; *reader->out++ = c) {
            if (c == '\0' || c == '\n') return refuse(reader, "the string has no closing quote");
            if (c != '\\') continue;
            const char* escape = memchr(escapes, *reader->at++, sizeof escapes - 1);
            if (!escape) return refuse(reader, "unknown escape; write the character itself");
            c = meanings[escape - escapes];
        }
    }
    *reader->out++ = '\0';
    return 1;
}

static int read_plurals(Reader* reader, Message* message) {
    // The English plural is no part of the key.
    char* const text = reader->out;
    if (!read_string(reader)) return 0;
    reader->out = text;
    for (;; ++message->forms) {
        char keyword[32];
        snprintf(keyword, sizeof keyword, "msgstr[%u]", (unsigned)message->forms);
        if (!take(reader, keyword)) return message->forms > 0 || refuse(reader, "expected msgstr[0]");
        if (!read_string(reader)) return 0;
    }
}

static int read_message(Reader* reader, Message* message) {
    *message = (Message){.key = reader->out, .line = reader->line};
    if (take(reader, "msgctxt")) {
        if (!read_string(reader)) return 0;
        reader->out[-1] = '\4';
    }
    if (!take(reader, "msgid")) return refuse(reader, "expected msgid");
    if (!read_string(reader)) return 0;
    message->text = reader->out;
    if (take(reader, "msgid_plural")) return read_plurals(reader, message);
    message->forms = 1;
    return take(reader, "msgstr") ? read_string(reader) : refuse(reader, "expected msgstr");
}

/// The bytes from `key` to the end of the last form.
static size_t size_of(const Message* message) {
    const char* end = message->text;
    for (uint32_t form = 0; form < message->forms; ++form) end += strlen(end) + 1;
    return end - message->key;
}

static int is_translated(const Message* message) {
    const char* text = message->text;
    for (uint32_t form = 0; form < message->forms; ++form, text += strlen(text) + 1) {
        if (!*text) return 0;
    }
    return 1;
}

static void check_charset(SmeltContext* smelt, const Message* header) {
    const char* charset = strstr(header->text, "charset=");
    char name[16] = "";
    if (!charset || sscanf(charset, "charset=%15s", name) != 1) return;
    for (char* c = name; *c; ++c) *c = (char)toupper((unsigned char)*c);
    if (strcmp(name, "UTF-8") != 0) smelt->fail(smelt, NULL, header->line, "the charset is %s; save it as UTF-8", name);
}

/// Returns how many messages belong in the table.
static size_t read_messages(Reader* reader, Message* messages) {
    SmeltContext* smelt = reader->smelt;
    const int use_fuzzy = smelt->setting(smelt, "fuzzy")->flag;
    const char* untranslated = smelt->setting(smelt, "untranslated")->text;
    size_t count = 0;
    while (peek(reader)) {
        const int trusted = use_fuzzy || !reader->fuzzy;
        reader->fuzzy = 0;
        Message* message = &messages[count];
        if (!read_message(reader, message)) break;
        const int is_header = !*message->key;
        if (is_header) check_charset(smelt, message);
        if (is_header || (trusted && is_translated(message))) {
            ++count;
        } else if (strcmp(untranslated, "allow") != 0) {
            (strcmp(untranslated, "fail") == 0 ? smelt->fail : smelt->warn)(
                smelt, NULL, message->line, "'%s' has %s translation", message->key, trusted ? "no" : "only a fuzzy");
        }
    }
    return count;
}

static SmeltStatus emit_table(SmeltContext* smelt, const Message* messages, size_t count) {
    uint32_t slot_count = 1;
    while (slot_count < 2 * count) slot_count *= 2;
    size_t size = sizeof(StringTable) + slot_count * sizeof(StringSlot);
    StringTable* table = calloc(size + smelt->source.size, 1);
    if (!table) return smelt->fail(smelt, NULL, 0, "out of memory");
    table->magic = STRING_TABLE_MAGIC;
    table->slot_count = slot_count;

    for (const Message* message = messages; message < messages + count; ++message) {
        StringSlot* slot = &table->slots[string_slot(table, message->key)];
        if (slot->forms) smelt->fail(smelt, NULL, message->line, "'%s' is translated twice", message->key);
        const size_t text = size + (message->text - message->key);
        *slot = (StringSlot){string_hash(message->key), (uint32_t)size, (uint32_t)text, message->forms};
        memcpy((char*)table + size, message->key, size_of(message));
        size += size_of(message);
    }
    // After a failure this does nothing and returns SMELT_STOP, so no step above has to pass its status on.
    const SmeltStatus status = smelt->emit(smelt, SMELT_AFTER_STEM, ".strings", table, size);
    free(table);
    return status;
}

SmeltStatus compile_strings(SmeltContext* smelt) {
    const SmeltBytes source = smelt->source;
    if (source.size > LARGEST_SOURCE)
        return smelt->fail(smelt, NULL, 0, "the file is over %d MiB", LARGEST_SOURCE >> 20);
    if (memchr(source.data, 0, source.size)) return smelt->fail(smelt, NULL, 0, "this isn't UTF-8 text; save it so");

    char* text = calloc(source.size + 1, 1);
    char* strings = malloc(source.size + 1);
    Message* messages = malloc((source.size / SHORTEST_MESSAGE + 1) * sizeof(Message));
    SmeltStatus status;
    if (text && strings && messages) {
        Reader reader = {.smelt = smelt, .at = memcpy(text, source.data, source.size), .line = 1, .out = strings};
        take(&reader, "\xef\xbb\xbf"); // A byte order mark.
        status = emit_table(smelt, messages, read_messages(&reader, messages));
    } else {
        status = smelt->fail(smelt, NULL, 0, "out of memory");
    }
    free(text);
    free(strings);
    free(messages);
    return status;
}
