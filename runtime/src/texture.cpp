#include "store.hpp"
#include "texture_layout.hpp"

#include <algorithm>

namespace smelt::runtime {
namespace {

void point_into(const std::uint8_t* file, TextureLayout& layout) {
    for (std::uint32_t i = 0; i < layout.texture.level_count; ++i)
        layout.texture.levels[i].bytes = file + layout.places[i].offset;
}

SmeltStatus read_layout(const Located& product, TextureLayout& layout) {
    std::uint8_t header[longest_texture_header];
    std::size_t size = 0;
    for (;;) {
        const auto wanted =
            static_cast<std::size_t>(std::min<std::uint64_t>(texture_header_size(header, size), product.entry().size));
        if (wanted <= size) return read_texture_layout(header, size, product.entry().size, layout);
        if (const SmeltStatus status = product.read(size, header + size, wanted - size); status.code) return status;
        size = wanted;
    }
}

void drop_top_levels(TextureLayout& layout, const SmeltMipChoice& choice) {
    SmeltTexture& texture = layout.texture;
    const std::uint32_t last = texture.level_count - 1;
    const std::uint8_t by_quality = texture.properties.top_mips[std::min<unsigned>(choice.quality, SMELT_QUALITY_LOW)];
    std::uint32_t first = std::min(by_quality + std::min(choice.skip, last), last);
    const auto is_too_large = [&](const SmeltTextureLevel& level) {
        return std::max(level.width, level.height) > choice.max_size;
    };
    while (choice.max_size != 0 && first < last && is_too_large(texture.levels[first])) ++first;

    texture.skipped = first;
    texture.level_count -= first;
    for (std::uint32_t i = 0; i < SMELT_MOST_LEVELS; ++i) {
        const bool is_kept = i < texture.level_count;
        texture.levels[i] = is_kept ? texture.levels[i + first] : SmeltTextureLevel{};
        if (is_kept) layout.places[i] = layout.places[i + first];
    }
}

/// The stretches of the file that hold the chosen levels: `count` of them, `stride` apart.
struct Runs {
    std::uint64_t offset = UINT64_MAX, size = 0, stride = 0;
    std::uint32_t count = 1;

    explicit Runs(const TextureLayout& layout) {
        const SmeltTexture& texture = layout.texture;
        std::uint64_t end = 0;
        for (std::uint32_t i = 0; i < texture.level_count; ++i) {
            const auto [start, stored_size] = layout.places[i];
            offset = std::min(offset, start);
            end = std::max(end, start + (layout.is_by_slice ? texture.levels[i].size : stored_size));
        }
        size = end - offset;
        if (layout.is_by_slice) count = texture.slices, stride = texture.levels[0].slice_stride;
    }
};

SmeltStatus view_levels(const Located& product, const Runs& runs, TextureLayout& layout) {
    const std::uint8_t* file = nullptr;
    for (std::uint32_t i = 0; i < runs.count; ++i) {
        if (const SmeltStatus status = product.view(runs.offset + i * runs.stride, runs.size, file); status.code)
            return status;
    }
    point_into(file, layout);
    return ok;
}

SmeltStatus copy_levels(const Located& product, const Runs& runs, Memory& memory, TextureLayout& layout) {
    SmeltStatus status = memory.allocate(runs.size * runs.count);
    const auto size = static_cast<std::size_t>(runs.size);
    for (std::uint32_t i = 0; i < runs.count && !status.code; ++i)
        status = product.read(runs.offset + i * runs.stride, memory.data() + i * size, size);
    for (std::uint32_t i = 0; i < layout.texture.level_count && !status.code; ++i) {
        layout.texture.levels[i].bytes = memory.data() + (layout.places[i].offset - runs.offset);
        if (layout.is_by_slice) layout.texture.levels[i].slice_stride = size;
    }
    return status;
}

SmeltStatus inflate_levels(const SmeltAllocator& allocator, Memory& memory, TextureLayout& layout) {
    SmeltTexture& texture = layout.texture;
    std::uint64_t total = 0;
    for (std::uint32_t i = 0; i < texture.level_count; ++i) total += texture.levels[i].size * texture.slices;
    Memory inflated(allocator);
    SmeltStatus status = inflated.allocate(total);
    std::uint8_t* next = inflated.data();
    for (std::uint32_t i = 0; i < texture.level_count && !status.code; ++i) {
        SmeltTextureLevel& level = texture.levels[i];
        const std::size_t size = level.size * texture.slices;
        status = inflate(allocator, level.bytes, static_cast<std::size_t>(layout.places[i].stored_size), next, size);
        level.bytes = std::exchange(next, next + size);
    }
    memory.swap(inflated);
    return status;
}

} // namespace
} // namespace smelt::runtime

using namespace smelt::runtime;

SmeltStatus smelt_texture_open(SmeltTexture* texture, const void* bytes, size_t size) {
    *texture = {};
    const auto* file = static_cast<const std::uint8_t*>(bytes);
    TextureLayout layout;
    if (const SmeltStatus status = read_texture_layout(file, size, size, layout); status.code) return status;
    if (layout.is_supercompressed) return {SMELT_UNSUPPORTED, "a supercompressed texture needs smelt_load_texture"};
    point_into(file, layout);
    *texture = layout.texture;
    return ok;
}

SmeltStatus smelt_load_texture(const SmeltStore* store, const char* name, const SmeltMipChoice* choice,
                               SmeltTexture* texture) {
    *texture = {};
    Located product(*store);
    TextureLayout layout;
    SmeltStatus status = product.find(KeyKind::Name, name);
    if (!status.code) status = read_layout(product, layout);
    if (status.code) return status;
    if (choice) drop_top_levels(layout, *choice);

    Memory memory(store->allocator);
    const Runs runs(layout);
    status = product.can_view() ? view_levels(product, runs, layout) : copy_levels(product, runs, memory, layout);
    if (!status.code && layout.is_supercompressed) status = inflate_levels(store->allocator, memory, layout);
    if (status.code) return status;
    *texture = layout.texture;
    texture->blob = memory.give_away();
    return ok;
}
