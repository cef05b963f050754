// The layout follows texExport.cpp in Dagor's source.

#include "pack/texture_writer.hpp"

#include "base/byte_io.hpp"
#include "base/parallel.hpp"
#include "os/files.hpp"
#include "os/interrupt.hpp"
#include "pack/contents.hpp"
#include "pack/ddsx.hpp"
#include "pack/texture_reader.hpp"

namespace smelt::pack {
namespace {

using runtime::DdsxHeader;
using runtime::DxpRecord;
using runtime::PackedTexture;

constexpr std::uint32_t version = 3;
constexpr std::uint64_t largest_pack = std::uint64_t{2000} << 20;
/// In all but small packs the data starts at a multiple of this, so that it stays put when the directory grows.
constexpr std::size_t page_size = 64 << 10, small_pack = 128 << 10;
/// How much of the products is in memory at once, unless one is larger.
constexpr std::uint64_t batch_size = 32 << 20;

constexpr std::size_t aligned(std::size_t size, std::size_t alignment) {
    return (size + alignment - 1) / alignment * alignment;
}

struct Line {
    const Item* item = nullptr;
    std::uint64_t file_size = 0;
    std::string name;
    /// The same texture in the pack to copy from, and whether the base of a patch has it too.
    const PackedTexture* earlier = nullptr;
    bool is_in_base = false;

    DdsxHeader header{};
    DxpRecord record{};
    /// What is stored, while it waits to be written.
    Bytes data;
};

Ddsx load(const Item& item) try {
    const Bytes dds = os::read_file(item.path);
    if (digest_of(dds) != item.digest) throw Error("it changed while it was being packed");
    return to_ddsx(item.name, dds);
} catch (const Error& error) {
    throw error.at({item.path});
}

/// Null unless the pack has that very texture, undamaged.
const PackedTexture* find_same(const TextureReader* reader, const Item& item, const Ddsx& ddsx) {
    const PackedTexture* packed = reader ? reader->pack().find(item.name.c_str()) : nullptr;
    if (!packed || packed->stored_name != ddsx.name) return nullptr;
    DdsxHeader header = packed->header;
    header.flags &= ~DdsxHeader::compression_mask;
    header.packed_size = 0;
    runtime::Memory spare(runtime::default_allocator());
    const std::uint8_t* data = nullptr;
    const bool is_same = std::memcmp(&header, &ddsx.header, sizeof header) == 0 &&
                         reader->pack().read_data(*packed, spare, data).code == SMELT_OK &&
                         std::ranges::equal(ddsx.data, ByteView(data, header.size));
    return is_same ? packed : nullptr;
}

/// Calls `work` on all cores, a batch at a time, and then `finish` on each of the batch in turn.
void in_batches(std::span<Line> lines, const std::function<void(Line&)>& work,
                const std::function<void(Line&)>& finish = {}) {
    while (!lines.empty()) {
        if (os::interrupt_signal() != 0) throw os::Interrupted{};
        std::size_t count = 0;
        for (std::uint64_t size = 0; count < lines.size() && size < batch_size;) size += lines[count++].file_size;
        parallel_for(count, 1, [&](std::size_t i, std::size_t) { work(lines[i]); });
        if (finish) std::ranges::for_each(lines.first(count), finish);
        lines = lines.subspan(count);
    }
}

/// In the pack's order.
std::vector<Line> survey(std::span<const Item> items, const TextureReader* earlier, const TextureReader* base) {
    std::vector<Line> lines;
    lines.reserve(items.size());
    for (const Item& item : items) lines.push_back({&item, os::InputFile(item.path).size()});
    in_batches(lines, [&](Line& line) {
        const Ddsx ddsx = load(*line.item);
        line.name = ddsx.name;
        line.earlier = find_same(earlier, *line.item, ddsx);
        line.is_in_base = find_same(base, *line.item, ddsx) != nullptr;
    });
    std::ranges::sort(lines, {}, &Line::name);
    return lines;
}

/// Compression must save a tenth, or 16 KiB.
void encode(Line& line) {
    Ddsx ddsx = load(*line.item);
    line.header = ddsx.header;
    constexpr std::size_t smallest_compressed = 512, enough = 16 << 10;
    const std::size_t size = ddsx.data.size();
    Bytes frame = size > smallest_compressed ? compress(ddsx.data, FrameChecksum::With) : Bytes();
    const bool is_worth_it = !frame.empty() && size - frame.size() > std::min(size / 10, enough);
    if (is_worth_it) {
        line.header.flags |= DdsxHeader::zstd;
        line.header.packed_size = static_cast<std::uint32_t>(frame.size());
    }
    line.data = std::move(is_worth_it ? frame : ddsx.data);
}

/// With the file's header. Its size depends on the names alone.
Bytes make_directory(std::span<const Line> lines) {
    const auto count = static_cast<std::uint32_t>(lines.size());
    runtime::DxpDirectory tables{};
    Bytes directory(sizeof tables);
    const auto start_table = [&](runtime::DxpDirectory::Table& table, std::size_t alignment) {
        directory.resize(aligned(directory.size(), alignment));
        table = {static_cast<std::uint32_t>(directory.size()), count};
    };
    std::vector<std::uint64_t> names;
    names.reserve(count);
    for (const Line& line : lines) {
        names.push_back(directory.size());
        append(directory, as_bytes({line.name.c_str(), line.name.size() + 1}));
    }
    start_table(tables.names, 8);
    for (const std::uint64_t offset : names) append_value(directory, offset);
    start_table(tables.headers, 32);
    for (const Line& line : lines) append_value(directory, line.header);
    start_table(tables.records, 1);
    for (const Line& line : lines) append_value(directory, line.record);
    std::memcpy(directory.data(), &tables, sizeof tables);

    Bytes start;
    append_value(start, runtime::DxpHeader{runtime::DxpHeader::magic_number, version, count,
                                           static_cast<std::uint32_t>(directory.size())});
    append(start, directory);
    return start;
}

Written write_lines(const std::string& path, std::span<Line> lines, const TextureReader* earlier) {
    std::uint64_t products_size = 0;
    for (const Line& line : lines) products_size += line.file_size;
    const bool is_small = lines.size() <= 1 || products_size <= small_pack;
    os::OutputFile file(path);
    file.append(Bytes(aligned(make_directory(lines).size(), is_small ? 32 : page_size)));

    Written written{.entries = lines.size()};
    const auto prepare = [&](Line& line) {
        if (!line.earlier) return encode(line);
        line.header = line.earlier->header;
        line.data = earlier->stored_bytes(*line.earlier);
    };
    in_batches(lines, prepare, [&](Line& line) {
        const Bytes data = std::exchange(line.data, {});
        file.append(Bytes(aligned(file.size(), 8) - file.size()));
        if (file.size() + data.size() >= largest_pack)
            throw Error(Place{path}, "a .dxp.bin holds less than 2000 MiB", "give some textures another `ddsxTexPack`");
        line.record = {0, static_cast<std::uint32_t>(file.size()), static_cast<std::uint32_t>(data.size())};
        file.append(data);
        written.compressed += line.earlier ? 0 : 1;
    });
    written.size = file.size();
    file.commit(make_directory(lines));
    return written;
}

/// Null unless it is there, and of our version.
std::unique_ptr<TextureReader> open_earlier(const std::string& path) try {
    auto reader = std::make_unique<TextureReader>(path);
    return reader->pack().version() == version ? std::move(reader) : nullptr;
} catch (const Error&) {
    return nullptr;
}

} // namespace

Written write_texture_pack(const std::string& path, std::span<const Item> items) {
    const auto earlier = open_earlier(path);
    std::vector<Line> lines = survey(items, earlier.get(), nullptr);
    if (earlier && std::ranges::size(earlier->pack()) == lines.size() &&
        std::ranges::all_of(lines, [](const Line& line) { return line.earlier != nullptr; })) {
        return {.entries = lines.size(), .size = earlier->size()};
    }
    return write_lines(path, lines, earlier.get());
}

Written write_texture_patch(const std::string& path, std::span<const Item> items, const std::string& base,
                            const std::string& whole) {
    const auto old = base.empty() ? nullptr : std::make_unique<TextureReader>(base);
    const auto earlier = open_earlier(whole);
    std::vector<Line> lines = survey(items, earlier.get(), old.get());
    std::erase_if(lines, [](const Line& line) { return line.is_in_base; });
    return write_lines(path, lines, earlier.get());
}

} // namespace smelt::pack
