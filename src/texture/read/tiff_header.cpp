// Just enough of TIFF 6.0's and BigTIFF's directories to look up a tag without libtiff.

#include "texture/read/fixups.hpp"
#include "texture/read/readers.hpp"
#include "texture/read/tiff_samples.hpp"

#include <tiff.h>

namespace smelt::texture {
namespace {

/// Zero for types that aren't unsigned integers.
std::size_t size_of_type(std::uint64_t type) {
    switch (type) {
    case TIFF_BYTE: return 1;
    case TIFF_SHORT: return 2;
    case TIFF_LONG: return 4;
    case TIFF_LONG8: return 8;
    default: return 0;
    }
}

} // namespace

bool is_tiff(ByteView start) {
    using namespace std::string_view_literals;
    const std::string_view magic = as_text(start).substr(0, 4);
    return magic == "II*\0"sv || magic == "MM\0*"sv || magic == "II+\0"sv || magic == "MM\0+"sv;
}

std::optional<std::uint64_t> find_tiff_tag(const ReadAt& file, std::uint16_t tag) {
    const auto order = number_at(file, 0, 1, std::endian::big) == 'I' ? std::endian::little : std::endian::big;
    const auto number = [&](std::uint64_t offset, std::size_t size) { return number_at(file, offset, size, order); };
    const bool big = number(2, 2) == TIFF_VERSION_BIG;
    const std::size_t word = big ? 8 : 4;
    const std::size_t count_size = big ? 8 : 2;

    constexpr std::uint64_t most_entries = 256;
    const std::uint64_t directory = number(word, word);
    const std::uint64_t entries = std::min(number(directory, count_size), most_entries);
    for (std::uint64_t i = 0; i < entries; ++i) {
        // An entry is a tag, a type, a count, and a word that holds the values if they fit and else their offset.
        const std::uint64_t entry = directory + count_size + i * (4 + 2 * word);
        if (number(entry, 2) != tag) continue;
        const std::size_t size = size_of_type(number(entry + 2, 2));
        if (size == 0) break;
        const std::uint64_t values = entry + 4 + word;
        return number(number(entry + 4, word) <= word / size ? values : number(values, word), size);
    }
    return std::nullopt;
}

std::uint64_t exif_orientation(ByteView exif) {
    if (as_text(exif).starts_with(exif_prefix)) exif = exif.subspan(exif_prefix.size());
    try {
        return find_tiff_tag(read_at(exif), orientation_tag).value_or(upright);
    } catch (const Error&) {
        // Viewers show a picture whose EXIF data is broken, as it is stored.
        return upright;
    }
}

ImageHeader peek_tiff(const ReadAt& file) {
    const auto value = [&](std::uint16_t tag) { return find_tiff_tag(file, tag).value_or(0); };
    const SampleType type{static_cast<std::uint16_t>(value(TIFFTAG_BITSPERSAMPLE)),
                          static_cast<std::uint16_t>(value(TIFFTAG_SAMPLEFORMAT))};
    return {checked_extent(value(TIFFTAG_IMAGEWIDTH), value(TIFFTAG_IMAGELENGTH)), type.depth()};
}

} // namespace smelt::texture
