#include "dialects/cryengine/textures/tiff_directory.hpp"

#include "base/byte_io.hpp"
#include "dialects/cryengine/textures/crytif.hpp"

#include <limits>

namespace smelt::cryengine {
namespace {

constexpr std::uint16_t type_byte = 1, type_undefined = 7;
constexpr std::uint16_t big_tiff_version = 43;

/// How a file spells its numbers.
struct Spelling {
    bool big_endian = false;
    /// Of an offset, and of a tag's count. The header holds the first directory's offset this far in.
    std::size_t word = 4;

    std::size_t entry_count_size() const { return word == 4 ? 2 : 8; }
    std::size_t entry_size() const { return 4 + 2 * word; }

    std::uint64_t read(ByteView bytes) const {
        std::uint64_t number = 0;
        for (std::size_t i = 0; i < bytes.size(); ++i) {
            number = number << 8 | bytes[big_endian ? i : bytes.size() - 1 - i];
        }
        return number;
    }

    Bytes spell(std::uint64_t number, std::size_t size) const {
        Bytes bytes(size);
        for (std::size_t i = 0; i < size; ++i) bytes[big_endian ? size - 1 - i : i] = number >> 8 * i & 0xff;
        return bytes;
    }
};

struct Directory {
    Spelling spelling;
    std::size_t start = 0;
    std::size_t end = 0;
    std::vector<ByteView> entries;
    ByteView next_offset;

    std::uint64_t tag_of(ByteView entry) const { return spelling.read(entry.first(2)); }
};

Directory read_directory(ByteView tiff) {
    if (!is_tiff(tiff)) throw Error("the file isn't a TIFF");
    Directory directory{{.big_endian = tiff[0] == 'M'}};
    Spelling& spelling = directory.spelling;
    if (spelling.read(tiff.subspan(2, 2)) == big_tiff_version) spelling.word = 8;

    ByteReader reader(tiff);
    reader.seek(spelling.word);
    directory.start = spelling.read(reader.take(spelling.word));
    if (directory.start < reader.position()) throw Error("the TIFF has no directory");
    reader.seek(directory.start);
    for (auto count = spelling.read(reader.take(spelling.entry_count_size())); count > 0; --count) {
        directory.entries.push_back(reader.take(spelling.entry_size()));
    }
    directory.next_offset = reader.take(spelling.word);
    directory.end = reader.position();
    return directory;
}

ByteView value_of(ByteView tiff, const Directory& directory, std::uint16_t tag) {
    const Spelling& spelling = directory.spelling;
    for (const ByteView entry : directory.entries) {
        if (directory.tag_of(entry) != tag) continue;
        const std::uint64_t type = spelling.read(entry.subspan(2, 2));
        if (type != type_byte && type != type_undefined) {
            throw Error("the TIFF's tag " + std::to_string(tag) + " doesn't hold bytes");
        }
        const std::uint64_t size = spelling.read(entry.subspan(4, spelling.word));
        const ByteView field = entry.last(spelling.word);
        if (size <= field.size()) return field.first(size);
        ByteReader reader(tiff);
        reader.seek(spelling.read(field));
        return reader.take(size);
    }
    return {};
}

/// How much of the file to keep: all, unless it ends with the directory and that value.
std::size_t size_to_keep(ByteView tiff, const Directory& directory, ByteView old_value) {
    const ByteView rest = tiff.subspan(directory.end);
    const bool is_old_value = rest.data() == old_value.data() && rest.size() == old_value.size();
    return rest.empty() || is_old_value ? directory.start : tiff.size();
}

Bytes make_entry(const Spelling& spelling, std::uint16_t tag, ByteView value, std::uint64_t offset) {
    Bytes entry = spelling.spell(tag, 2);
    append(entry, spelling.spell(type_byte, 2));
    append(entry, spelling.spell(value.size(), spelling.word));
    const Bytes pointer = spelling.spell(offset, spelling.word);
    append(entry, value.size() <= spelling.word ? value : ByteView(pointer));
    entry.resize(spelling.entry_size());
    return entry;
}

} // namespace

ByteView read_byte_tag(ByteView tiff, std::uint16_t tag) {
    return value_of(tiff, read_directory(tiff), tag);
}

Bytes with_byte_tag(ByteView tiff, std::uint16_t tag, ByteView value) {
    Directory directory = read_directory(tiff);
    const Spelling& spelling = directory.spelling;
    const ByteView kept = tiff.first(size_to_keep(tiff, directory, value_of(tiff, directory, tag)));
    Bytes file(kept.begin(), kept.end());
    file.resize(file.size() + file.size() % 2);
    std::ranges::copy(spelling.spell(file.size(), spelling.word), &file[spelling.word]);

    std::vector<ByteView>& entries = directory.entries;
    std::erase_if(entries, [&](ByteView entry) { return directory.tag_of(entry) == tag; });
    const std::uint64_t value_offset =
        file.size() + spelling.entry_count_size() + (entries.size() + 1) * spelling.entry_size() + spelling.word;
    if (spelling.word == 4 && (value_offset + value.size() > std::numeric_limits<std::uint32_t>::max() ||
                               entries.size() >= std::numeric_limits<std::uint16_t>::max())) {
        throw Error("the TIFF has no room for another tag");
    }
    const Bytes own_entry = make_entry(spelling, tag, value, value_offset);
    if (!value.empty()) {
        entries.insert(std::ranges::find_if(entries, [&](ByteView entry) { return directory.tag_of(entry) > tag; }),
                       own_entry);
    }

    append(file, spelling.spell(entries.size(), spelling.entry_count_size()));
    for (const ByteView entry : entries) append(file, entry);
    append(file, directory.next_offset);
    if (value.size() > spelling.word) append(file, value);
    return file;
}

} // namespace smelt::cryengine
