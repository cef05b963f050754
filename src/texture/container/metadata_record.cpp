#include "texture/container/metadata_record.hpp"

#include "base/byte_io.hpp"
#include "texture/image.hpp"

namespace smelt::texture {
namespace {

struct Fields {
    std::array<char, 4> tag{'S', 'M', 'L', 'T'};
    std::uint8_t version = 1;
    std::uint8_t wrap_x = 0;
    std::uint8_t wrap_y = 0;
    std::uint8_t nearest = 0;
    std::uint8_t anisotropy = 0;
    std::array<std::uint8_t, 3> top_mips{};
    std::array<std::uint8_t, 4> border_color{};
    std::array<float, 4> average_color{};
};

} // namespace

MetadataRecord pack_metadata(const Metadata& metadata) {
    Fields fields{.wrap_x = static_cast<std::uint8_t>(metadata.wrap_x),
                  .wrap_y = static_cast<std::uint8_t>(metadata.wrap_y),
                  .nearest = metadata.nearest,
                  .anisotropy = static_cast<std::uint8_t>(metadata.anisotropy),
                  .average_color = metadata.average_color};
    std::ranges::copy(metadata.top_mips, fields.top_mips.begin());
    std::ranges::transform(metadata.border_color, fields.border_color.begin(), from_unit<std::uint8_t>);
    return std::bit_cast<MetadataRecord>(fields);
}

std::optional<Metadata> unpack_metadata(ByteView bytes) {
    if (bytes.size() < sizeof(Fields)) return std::nullopt;
    const auto fields = ByteReader(bytes).read<Fields>();
    if (fields.tag != Fields().tag || fields.version != Fields().version) return std::nullopt;
    if (std::max(fields.wrap_x, fields.wrap_y) > static_cast<int>(Wrap::Border)) return std::nullopt;

    Metadata metadata{.wrap_x = static_cast<Wrap>(fields.wrap_x),
                      .wrap_y = static_cast<Wrap>(fields.wrap_y),
                      .nearest = fields.nearest != 0,
                      .anisotropy = fields.anisotropy,
                      .average_color = fields.average_color};
    std::ranges::copy(fields.top_mips, metadata.top_mips.begin());
    std::ranges::transform(fields.border_color, metadata.border_color.begin(), to_unit<std::uint8_t>);
    return metadata;
}

} // namespace smelt::texture
