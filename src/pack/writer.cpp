#include "pack/writer.hpp"

#include "base/byte_io.hpp"
#include "base/serial.hpp"
#include "pack/contents.hpp"

#include <fmt/core.h>

namespace smelt::pack {
namespace {

/// Slots for each key. Most look-ups then take one probe, and so check one record.
constexpr std::size_t slots_per_key = 3;

/// An item, or the name of what a patch removes.
struct Line {
    const Item* item = nullptr;
    bool is_removed = false;
};

std::uint64_t identity_of(std::span<const Item> items) {
    if (items.empty()) return runtime::empty_identity;
    Hasher hasher;
    for (const Item& item : items) hasher.add(serialize(item.name, item.type, item.id, item.dependencies, item.digest));
    return std::max(deserialize<std::uint64_t>(hasher.finish().bytes), runtime::empty_identity + 1);
}

Bytes make_record(const Line& line, const Stored& stored) {
    const Item& item = *line.item;
    if (item.name.size() > UINT16_MAX) throw Error("a product's name is too long for a pack");
    SmeltPackRecord record{.pieces = static_cast<std::uint32_t>(stored.pieces.size()),
                           .offset = stored.offset,
                           .dependencies = static_cast<std::uint32_t>(item.dependencies.size()),
                           .name_size = static_cast<std::uint16_t>(item.name.size())};
    std::copy_n(item.digest.bytes.begin(), sizeof record.digest, record.digest);
    if (line.is_removed) record.flags |= SMELT_ENTRY_REMOVED;
    Bytes bytes(sizeof record);
    for (const SmeltPackPiece& piece : stored.pieces) {
        append_value(bytes, piece);
        record.size += piece.size;
        if (piece.stored_size < piece.size) record.flags |= SMELT_ENTRY_COMPRESSED;
    }
    const auto add_text = [&](const std::string& text) {
        append(bytes, as_bytes({text.c_str(), std::strlen(text.c_str()) + 1}));
    };
    for (const std::string* text : {&item.name, &item.type, &item.id}) add_text(*text);
    std::ranges::for_each(item.dependencies, add_text);

    bytes.resize((bytes.size() + 7) / 8 * 8);
    record.record_size = static_cast<std::uint32_t>(bytes.size());
    std::memcpy(bytes.data(), &record, sizeof record);
    record.checksum = runtime::record_checksum(bytes.data(), bytes.size());
    std::memcpy(bytes.data(), &record, sizeof record);
    return bytes;
}

/// Sets the header's counts.
void write_directory(os::OutputFile& file, std::span<const Line> lines, const Contents& contents,
                     SmeltPackHeader& header) {
    const auto ids = std::ranges::count_if(lines, [](const Line& line) { return !line.item->id.empty(); });
    const std::size_t slots = std::bit_ceil((lines.size() + ids) * slots_per_key);
    std::vector<SmeltPackSlot> table(slots + lines.size());
    Bytes records;
    for (std::size_t i = 0; i < lines.size(); ++i) {
        const std::uint64_t place = table.size() + records.size() / 8;
        if (place > UINT32_MAX) throw Error("the pack has too many entries", "give some of them another `pack`");
        const auto insert = [&](runtime::KeyKind kind, const std::string& key) {
            std::uint64_t slot = runtime::hash_key(kind, key.data(), key.size());
            while (table[slot % slots].record != 0) ++slot;
            table[slot % slots].record = static_cast<std::uint32_t>(place);
        };
        const Item& item = *lines[i].item;
        insert(runtime::KeyKind::Name, item.name);
        if (!item.id.empty()) insert(runtime::KeyKind::Id, item.id);
        table[slots + i].record = static_cast<std::uint32_t>(place);
        append(records, make_record(lines[i], lines[i].is_removed ? Stored() : contents.by_digest.at(item.digest)));
    }
    for (std::uint32_t i = 0; i < table.size(); ++i) table[i].check = runtime::slot_check(table[i].record, i);
    header.entries = static_cast<std::uint32_t>(lines.size());
    header.slots = static_cast<std::uint32_t>(slots);
    file.append({reinterpret_cast<const std::uint8_t*>(table.data()), table.size() * sizeof(SmeltPackSlot)});
    file.append(records);
}

/// Null unless it is there, whole, and compressed as we would.
std::unique_ptr<Reader> open_earlier(const std::string& path) try {
    auto reader = std::make_unique<Reader>(path);
    const runtime::Pack& pack = reader->pack();
    return pack.header().recipe == compression_recipe() && pack.verify().code == SMELT_OK ? std::move(reader) : nullptr;
} catch (const Error&) {
    return nullptr;
}

Written write_lines(const std::string& path, std::span<const Line> lines, SmeltPackHeader header,
                    const Reader* earlier) {
    std::vector<const Item*> items;
    for (const Line& line : lines) {
        if (!line.is_removed) items.push_back(line.item);
    }
    os::OutputFile file(path);
    file.append(Bytes(sizeof header));
    const Contents contents = write_contents(file, items, earlier);
    header.directory = file.size();
    write_directory(file, lines, contents, header);

    std::memcpy(header.magic, SMELT_PACK_MAGIC, sizeof header.magic);
    header.version = SMELT_PACK_VERSION;
    header.size = file.size();
    header.recipe = compression_recipe();
    header.checksum = runtime::header_checksum(header);
    file.commit({reinterpret_cast<const std::uint8_t*>(&header), sizeof header});
    return {items.size(), lines.size() - items.size(), contents.compressed, header.size};
}

bool is_same(const Record& record, const Item& item) {
    return std::equal(record.digest, std::end(record.digest), item.digest.bytes.begin()) &&
           record.entry.type == item.type && record.entry.id == item.id &&
           dependencies_of(record.entry) == item.dependencies;
}

} // namespace

Written write_pack(const std::string& path, std::span<const Item> items) {
    const auto earlier = open_earlier(path);
    const std::uint64_t identity = identity_of(items);
    if (earlier && !earlier->is_patch() && earlier->pack().header().identity == identity)
        return {.entries = items.size(), .size = earlier->pack().header().size};
    std::vector<Line> lines;
    lines.reserve(items.size());
    for (const Item& item : items) lines.push_back({&item});
    return write_lines(path, lines, {.identity = identity}, earlier.get());
}

Written write_patch(const std::string& path, std::span<const Item> items, const std::string& base,
                    const std::string& whole) {
    std::optional<Reader> old;
    if (!base.empty()) old.emplace(base);
    if (old && old->is_patch()) throw Error(Place{base}, "this is a patch", "a patch is made against a whole pack");
    std::map<std::string_view, Record> before;
    for (const Record& record : old ? old->records() : std::vector<Record>()) before.emplace(record.entry.name, record);

    std::vector<Line> lines;
    for (const Item& item : items) {
        const auto found = before.extract(item.name);
        if (!found || !is_same(found.mapped(), item)) lines.push_back({&item});
    }
    std::vector<Item> gone;
    gone.reserve(before.size());
    for (const auto& entry : before) lines.push_back({&gone.emplace_back(std::string(entry.first)), true});
    std::ranges::sort(lines, {}, [](const Line& line) -> const std::string& { return line.item->name; });
    const SmeltPackHeader header{.identity = identity_of(items),
                                 .base = old ? old->pack().header().identity : runtime::empty_identity};
    return write_lines(path, lines, header, open_earlier(whole).get());
}

} // namespace smelt::pack
