#include "texture_pack.hpp"

#include "load.hpp"

#include <zstd.h>

#include <algorithm>

namespace smelt::runtime {
namespace {

constexpr SmeltStatus damaged_directory = corrupt("the pack's directory is damaged");
constexpr SmeltStatus damaged_data = corrupt("compressed data is damaged");

/// zstd needs four bytes for a block of 128 KiB, so no honest size is larger than this many times its frame's.
constexpr std::uint64_t best_zstd_ratio = 1 << 15;

constexpr char extension[] = ".dds";

int compare_names(const char* a, const char* b) {
    const auto folded = [](char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : static_cast<unsigned char>(c); };
    while (*a != 0 && folded(*a) == folded(*b)) ++a, ++b;
    return folded(*a) - folded(*b);
}

std::size_t asset_name_size(const PackedTexture& packed) {
    return std::strcspn(packed.stored_name, "*?");
}

void read_trailing_floats(const DdsxHeader& header, const std::uint8_t* floats, SmeltDagorRecord& record) {
    if (header.trailing_floats() > 0) record.gamma = to_fixed(load<float>(floats), gamma_scale);
    if (!header.has(DdsxHeader::kaiser_mips)) return;
    record.kaiser_alpha = to_fixed(load<float>(floats + sizeof(float)), kaiser_alpha_scale);
    record.kaiser_stretch = to_fixed(load<float>(floats + 2 * sizeof(float)), kaiser_stretch_scale);
}

} // namespace

SmeltStatus PackedTexture::describe(DagorTexture& texture) const {
    if (const SmeltStatus status = read_ddsx_header(header, stored_name, texture); status.code) return status;
    const std::uint32_t compression = header.flags & DdsxHeader::compression_mask;
    if (compression != 0 && compression != DdsxHeader::zstd)
        return {SMELT_UNSUPPORTED, "the texture is compressed with zlib, 7-Zip or Oodle, and only zstd is read"};
    const std::uint64_t most = record.stored_size * (compression != 0 ? best_zstd_ratio : 1);
    return header.size <= most ? ok : damaged_directory;
}

bool TexturePack::is_one(const PackFile& file) {
    std::uint32_t magic = 0;
    return !file.read(0, &magic, sizeof magic).code && magic == DxpHeader::magic_number;
}

SmeltStatus TexturePack::open(const PackFile& file) {
    file_ = &file;
    DxpHeader header{};
    if (const SmeltStatus status = file.read(0, &header, sizeof header); status.code) return status;
    if (header.magic != DxpHeader::magic_number) return {SMELT_WRONG_KIND, "this is no pack"};
    if (header.version != 2 && header.version != 3) return unknown_version;
    version_ = header.version;
    if (header.directory_size < sizeof(DxpDirectory)) return damaged_directory;

    const std::uint8_t* directory = nullptr;
    SmeltStatus status = file.fetch(sizeof header, header.directory_size, own_directory_, directory);
    if (!status.code) status = list_textures(directory, header);
    return status.code ? status : name_products();
}

SmeltStatus TexturePack::list_textures(const std::uint8_t* directory, const DxpHeader& header) {
    const auto tables = load<DxpDirectory>(directory);
    const std::size_t record_lead = version_ == 2 ? 8 : 0, record_size = sizeof(DxpRecord) + (version_ == 2 ? 12 : 0);
    const auto fits = [&](const DxpDirectory::Table& table, std::uint64_t item_size) {
        return table.count == header.count && table.offset + item_size * table.count <= header.directory_size;
    };
    if (!fits(tables.names, sizeof(std::uint64_t)) || !fits(tables.headers, sizeof(DdsxHeader)) ||
        !fits(tables.records, record_size)) {
        return damaged_directory;
    }

    const SmeltStatus status = textures_.allocate(std::uint64_t{header.count} * sizeof(PackedTexture));
    if (status.code) return status;
    for (std::size_t i = 0; i < header.count; ++i) {
        const auto name = load<std::uint32_t>(directory + tables.names.offset + i * sizeof(std::uint64_t));
        if (name >= header.directory_size ||
            !std::memchr(directory + name, 0, std::min<std::size_t>(header.directory_size - name, longest_name + 1))) {
            return damaged_directory;
        }
        const PackedTexture packed{nullptr, reinterpret_cast<const char*>(directory + name),
                                   load<DdsxHeader>(directory + tables.headers.offset + i * sizeof(DdsxHeader)),
                                   load<DxpRecord>(directory + tables.records.offset + i * record_size + record_lead)};
        if (std::uint64_t{packed.record.offset} + packed.record.stored_size > file_->size()) return truncated;
        const bool is_placeholder = packed.header.width == 0 && packed.header.size == 0;
        if (!is_placeholder) new (textures_.data() + count_++ * sizeof packed) PackedTexture(packed);
    }
    return ok;
}

SmeltStatus TexturePack::name_products() {
    std::uint64_t size = 0;
    for (const PackedTexture& packed : *this) size += asset_name_size(packed) + sizeof extension;
    if (const SmeltStatus status = products_.allocate(size); status.code) return status;

    auto* const first = reinterpret_cast<PackedTexture*>(textures_.data());
    char* next = reinterpret_cast<char*>(products_.data());
    for (PackedTexture* packed = first; packed != first + count_; ++packed) {
        packed->product = next;
        next = std::copy_n(packed->stored_name, asset_name_size(*packed), next);
        next = std::copy_n(extension, sizeof extension, next);
    }
    std::sort(first, first + count_,
              [](const PackedTexture& a, const PackedTexture& b) { return compare_names(a.product, b.product) < 0; });
    return ok;
}

const PackedTexture* TexturePack::find(const char* product) const {
    const PackedTexture* found = std::partition_point(
        begin(), end(), [&](const PackedTexture& packed) { return compare_names(packed.product, product) < 0; });
    return found != end() && compare_names(found->product, product) == 0 ? found : nullptr;
}

SmeltStatus TexturePack::read_data(const PackedTexture& packed, Memory& spare, const std::uint8_t*& data) const {
    DagorTexture texture;
    SmeltStatus status = packed.describe(texture);
    if (!status.code) status = file_->fetch(packed.record.offset, packed.record.stored_size, spare, data);
    if (status.code || !packed.header.has(DdsxHeader::compression_mask)) return status;

    // The engine's packer puts zeros after the frame.
    const std::size_t frame_size = ZSTD_findFrameCompressedSize(data, packed.record.stored_size);
    if (ZSTD_isError(frame_size)) return damaged_data;
    Memory inflated(allocator_);
    status = inflated.allocate(packed.header.size);
    if (!status.code) status = inflate(allocator_, data, frame_size, inflated.data(), inflated.size());
    spare.swap(inflated);
    data = spare.data();
    return status;
}

SmeltStatus TexturePack::read_dds(const PackedTexture& packed, std::uint8_t* file) const {
    DagorTexture texture;
    Memory spare(allocator_);
    const std::uint8_t* data = nullptr;
    SmeltStatus status = packed.describe(texture);
    if (!status.code) status = read_data(packed, spare, data);
    if (status.code) return status;

    read_trailing_floats(packed.header, data + texture.texels_size(), texture.record);
    texture.write_header(file);
    std::uint8_t* texels = file + texture.header_size();
    for_each_image(texture, packed.header, [&](std::size_t in_dds, std::size_t in_data, std::size_t size) {
        std::memcpy(texels + in_dds, data + in_data, size);
    });
    return ok;
}

SmeltStatus TexturePack::verify() const {
    for (const PackedTexture& packed : *this) {
        Memory spare(allocator_);
        const std::uint8_t* data = nullptr;
        const SmeltStatus status = read_data(packed, spare, data);
        if (status.code && status.code != SMELT_UNSUPPORTED) return status;
    }
    return ok;
}

} // namespace smelt::runtime
