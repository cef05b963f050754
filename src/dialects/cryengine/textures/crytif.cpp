// Follows "Image Resource Blocks" in Adobe's Photoshop file format, and IPTC's Information Interchange Model.

#include "dialects/cryengine/textures/crytif.hpp"

#include "base/byte_io.hpp"
#include "dialects/cryengine/textures/tiff_directory.hpp"

#include <fmt/core.h>

namespace smelt::cryengine {
namespace {

using namespace std::string_view_literals;

constexpr std::uint16_t photoshop_tag = 34377;

/// The signature, the id, and an empty name with its padding.
constexpr std::string_view iptc_resource_head = "8BIM\x04\x04\0\0"sv;
constexpr std::size_t signature_and_id_size = 6;

constexpr std::uint8_t dataset_marker = 0x1c;
/// A record's number, then a dataset's.
constexpr std::uint16_t record_version = 0x0200, special_instructions = 0x0228;
constexpr std::string_view version_dataset = "\x1c\x02\x00\x00\x02\x00\x02"sv;
/// Set in a dataset's size, it says that the other bits count the bytes of the real size.
constexpr std::uint16_t extended_size = 0x8000;

struct Resource {
    /// All that comes before the size.
    ByteView head;
    Bytes data;

    bool is_iptc() const { return as_text(head).starts_with(iptc_resource_head.substr(0, signature_and_id_size)); }
};

struct Dataset {
    std::uint16_t number = 0;
    ByteView whole;
    ByteView data;
};

void append_big_endian(Bytes& out, std::size_t number, int size) {
    while (size-- > 0) out.push_back(number >> 8 * size & 0xff);
}

std::vector<Resource> read_resources(ByteView block) {
    std::vector<Resource> resources;
    ByteReader reader(block);
    // Some writers fill the tag up with zeros.
    while (reader.remaining() > 0 && block[reader.position()] != 0) {
        const std::size_t start = reader.position();
        reader.take(signature_and_id_size);
        reader.take(reader.read<std::uint8_t>() | 1);
        const ByteView head = block.subspan(start, reader.position() - start);
        const ByteView data = reader.take(reader.read_big_endian<std::uint32_t>());
        reader.take(std::min(data.size() % 2, reader.remaining()));
        resources.push_back({head, {data.begin(), data.end()}});
    }
    return resources;
}

Bytes write_resources(std::span<const Resource> resources) {
    Bytes block;
    for (const Resource& resource : resources) {
        append(block, resource.head);
        append_big_endian(block, resource.data.size(), 4);
        append(block, resource.data);
        // CRYENGINE's own tools leave out the last padding.
        if (block.size() % 2 == 1 && !(&resource == &resources.back() && resource.is_iptc())) block.push_back(0);
    }
    return block;
}

/// Whatever follows the last one is padding.
std::vector<Dataset> read_datasets(ByteView iptc) {
    std::vector<Dataset> datasets;
    ByteReader reader(iptc);
    while (reader.remaining() > 0 && reader.read<std::uint8_t>() == dataset_marker) {
        const std::size_t start = reader.position() - 1;
        const auto number = reader.read_big_endian<std::uint16_t>();
        std::uint64_t size = reader.read_big_endian<std::uint16_t>();
        if (size & extended_size) {
            const ByteView digits = reader.take(size - extended_size);
            size = 0;
            for (const std::uint8_t digit : digits) size = size << 8 | digit;
        }
        const ByteView data = reader.take(size);
        datasets.push_back({number, iptc.subspan(start, reader.position() - start), data});
    }
    return datasets;
}

/// The settings go where the order of datasets has them.
Bytes with_instructions(ByteView iptc, std::string_view settings) {
    std::vector<Dataset> datasets = read_datasets(iptc);
    std::erase_if(datasets, [](const Dataset& dataset) { return dataset.number == special_instructions; });
    const auto add = [&](std::uint16_t number, ByteView whole) {
        datasets.insert(std::ranges::find_if(datasets, [&](const Dataset& each) { return each.number > number; }),
                        {number, whole});
    };
    Bytes instructions{dataset_marker};
    append_big_endian(instructions, special_instructions, 2);
    append_big_endian(instructions, settings.size(), 2);
    append(instructions, as_bytes(settings));
    if (!settings.empty()) {
        if (std::ranges::count(datasets, record_version, &Dataset::number) == 0) {
            add(record_version, as_bytes(version_dataset));
        }
        add(special_instructions, instructions);
    }
    Bytes changed;
    for (const Dataset& dataset : datasets) append(changed, dataset.whole);
    return changed;
}

std::optional<std::string> instructions_in(ByteView block) {
    std::optional<std::string> settings;
    for (const Resource& resource : read_resources(block)) {
        if (!resource.is_iptc()) continue;
        for (const Dataset& dataset : read_datasets(resource.data)) {
            if (dataset.number != special_instructions) continue;
            (settings ? settings->append(" ") : settings.emplace()).append(as_text(dataset.data));
        }
    }
    return settings;
}

} // namespace

bool is_tiff(ByteView file) {
    const std::string_view start = as_text(file).substr(0, 4);
    return start == "II*\0"sv || start == "MM\0*"sv || start == "II+\0"sv || start == "MM\0+"sv;
}

std::optional<std::string> read_crytif_settings(ByteView tiff) {
    const ByteView block = read_byte_tag(tiff, photoshop_tag);
    try {
        return instructions_in(block);
    } catch (const Error&) {
        throw Error("the TIFF's Photoshop resources are damaged", "save the image again");
    }
}

Bytes with_crytif_settings(ByteView tiff, std::string_view settings) {
    if (settings.size() >= extended_size) {
        throw Error(fmt::format("the settings take {} bytes, and a TIFF holds {}", settings.size(), extended_size - 1));
    }
    if (read_crytif_settings(tiff).value_or("") == settings) return {tiff.begin(), tiff.end()};

    std::vector<Resource> resources = read_resources(read_byte_tag(tiff, photoshop_tag));
    if (std::ranges::none_of(resources, &Resource::is_iptc)) resources.push_back({as_bytes(iptc_resource_head)});
    for (Resource& resource : resources) {
        if (!resource.is_iptc()) continue;
        resource.data = with_instructions(resource.data, settings);
        settings = {};
    }
    return with_byte_tag(tiff, photoshop_tag, write_resources(resources));
}

} // namespace smelt::cryengine
