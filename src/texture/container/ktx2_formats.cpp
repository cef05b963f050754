// Follows the Khronos Data Format Specification 1.3, and Vulkan's VkFormat.

#include "texture/container/ktx2_formats.hpp"

#include "base/byte_io.hpp"

#include <fmt/core.h>

namespace smelt::texture {
namespace {

using Texel = ForeignTexel;
using enum ForeignTexel::Number;

enum class Model : std::uint8_t {
    // clang-format off
    Rgbsda = 1, Bc1 = 128, Bc2, Bc3, Bc4, Bc5, Bc6h, Bc7, Etc2 = 161, Astc, Etc1s, Uastc = 166,
    // clang-format on
};

struct VulkanFormat {
    Format format;
    Model model;
    /// What each equal share of a block holds, from its lowest bits. See `channel_id`.
    std::string_view samples;
    std::uint32_t linear = 0;
    /// Zero if there is no such variant.
    std::uint32_t srgb = 0;
};

// Where two formats share a number, the first is the one that is read.
constexpr auto vulkan_formats = std::to_array<VulkanFormat>({
    {Format::Bc1, Model::Bc1, "0", 131, 132},
    {Format::Bc1a, Model::Bc1, "1", 133, 134},
    {Format::Bc2, Model::Bc2, "a0", 135, 136},
    {Format::Bc3, Model::Bc3, "a0", 137, 138},
    {Format::Bc4, Model::Bc4, "0", 139},
    {Format::Bc4s, Model::Bc4, "0", 140},
    {Format::Bc5, Model::Bc5, "01", 141},
    {Format::Bc5s, Model::Bc5, "01", 142},
    {Format::Bc6h, Model::Bc6h, "0", 143},
    {Format::Bc7, Model::Bc7, "0", 145, 146},
    {Format::Etc2, Model::Etc2, "2", 147, 148},
    {Format::Etc2a, Model::Etc2, "a2", 151, 152},
    {Format::EacR, Model::Etc2, "0", 153},
    {Format::EacRg, Model::Etc2, "01", 155},
    {Format::Astc4x4, Model::Astc, "0", 157, 158},
    {Format::Astc5x4, Model::Astc, "0", 159, 160},
    {Format::Astc5x5, Model::Astc, "0", 161, 162},
    {Format::Astc6x5, Model::Astc, "0", 163, 164},
    {Format::Astc6x6, Model::Astc, "0", 165, 166},
    {Format::Astc8x5, Model::Astc, "0", 167, 168},
    {Format::Astc8x6, Model::Astc, "0", 169, 170},
    {Format::Astc8x8, Model::Astc, "0", 171, 172},
    {Format::Astc10x5, Model::Astc, "0", 173, 174},
    {Format::Astc10x6, Model::Astc, "0", 175, 176},
    {Format::Astc10x8, Model::Astc, "0", 177, 178},
    {Format::Astc10x10, Model::Astc, "0", 179, 180},
    {Format::Astc12x10, Model::Astc, "0", 181, 182},
    {Format::Astc12x12, Model::Astc, "0", 183, 184},
    {Format::R8, Model::Rgbsda, "0", 9, 15},
    {Format::Rg8, Model::Rgbsda, "01", 16, 22},
    {Format::Rgba8, Model::Rgbsda, "012a", 37, 43},
    {Format::Bgra8, Model::Rgbsda, "210a", 44, 50},
    {Format::L8, Model::Rgbsda, "0", 9},
    {Format::La8, Model::Rgbsda, "01", 16},
    {Format::R16, Model::Rgbsda, "0", 70},
    {Format::Rg16, Model::Rgbsda, "01", 77},
    {Format::Rgba16, Model::Rgbsda, "012a", 91},
    {Format::R16f, Model::Rgbsda, "0", 76},
    {Format::Rg16f, Model::Rgbsda, "01", 83},
    {Format::Rgba16f, Model::Rgbsda, "012a", 97},
    {Format::Rgb9e5, Model::Rgbsda, "", 123},
});

constexpr std::uint32_t vulkan_signed_bc6h = 144;

struct ForeignVulkanFormat {
    Texel texel;
    std::uint32_t linear = 0;
    std::uint32_t srgb = 0;
};

constexpr auto foreign_vulkan_formats = std::to_array<ForeignVulkanFormat>({
    {Texel::masked(2, {0xf000, 0xf00, 0xf0, 0xf}), 2},
    {Texel::masked(2, {0xf0, 0xf00, 0xf000, 0xf}), 3},
    {Texel::masked(2, {0xf800, 0x7e0, 0x1f, 0}), 4},
    {Texel::masked(2, {0x1f, 0x7e0, 0xf800, 0}), 5},
    {Texel::masked(2, {0xf800, 0x7c0, 0x3e, 0x1}), 6},
    {Texel::masked(2, {0x3e, 0x7c0, 0xf800, 0x1}), 7},
    {Texel::masked(2, {0x7c00, 0x3e0, 0x1f, 0x8000}), 8},
    {Texel::channels(1, 8, Signed), 10},
    {Texel::channels(2, 8, Signed), 17},
    {Texel::channels(3, 8), 23, 29},
    {Texel::masked(3, {0xff0000, 0xff00, 0xff, 0}), 30, 36},
    {Texel::channels(4, 8, Signed), 38},
    {Texel::channels(4, 8), 51, 57},
    {Texel::masked(4, {0x3ff00000, 0xffc00, 0x3ff, 0xc0000000}), 58},
    {Texel::masked(4, {0x3ff, 0xffc00, 0x3ff00000, 0xc0000000}), 64},
    {Texel::channels(1, 16, Signed), 71},
    {Texel::channels(2, 16, Signed), 78},
    {Texel::channels(3, 16), 84},
    {Texel::channels(3, 16, Float), 90},
    {Texel::channels(4, 16, Signed), 92},
    {Texel::channels(1, 32, Float), 100},
    {Texel::channels(2, 32, Float), 103},
    {Texel::channels(3, 32, Float), 106},
    {Texel::channels(4, 32, Float), 109},
    {Texel::masked(4, {0x7ff, 0x3ff800, 0xffc00000, 0}, Float), 122},
});

/// The total size, then the start of the basic descriptor block.
struct Descriptor {
    static constexpr std::uint8_t primaries_bt709 = 1, transfer_linear = 1, transfer_srgb = 2, flag_premultiplied = 1;

    std::uint32_t total_size = 0;
    std::uint32_t vendor_and_type = 0;
    std::uint16_t version = 2;
    std::uint16_t block_size = 0;
    Model model = Model::Rgbsda;
    std::uint8_t primaries = primaries_bt709;
    std::uint8_t transfer = transfer_linear;
    std::uint8_t flags = 0;
    std::array<std::uint8_t, 4> block_sides_less_one{};
    std::array<std::uint8_t, 8> plane_bytes{};
};

struct Sample {
    static constexpr std::uint8_t alpha = 15, is_linear = 0x10, is_exponent = 0x20, is_signed = 0x40, is_float = 0x80;

    std::uint16_t bit_offset = 0;
    std::uint8_t bits_less_one = 0;
    /// The channel's number within the model, and the flags above.
    std::uint8_t channel = 0;
    std::uint32_t position = 0;
    /// The values that stand for 0, or -1 if signed, and for 1.
    std::uint32_t lower = 0;
    std::uint32_t upper = 0;
};

static_assert(sizeof(Descriptor) == 28 && sizeof(Sample) == 16);

const VulkanFormat& row_of(Format format) {
    return *std::ranges::find(vulkan_formats, format, &VulkanFormat::format);
}

bool is_srgb(Format format, Colorspace colorspace) {
    return colorspace == Colorspace::Srgb && info(format).has_srgb;
}

/// Every model gives alpha the same number. The others mean what the model says: for Rgbsda, red, green and blue.
std::uint8_t channel_id(char letter) {
    return letter == 'a' ? Sample::alpha : letter - '0';
}

/// Each colour has a fraction of its own and the shared exponent, with the limits that the specification lists.
std::vector<Sample> shared_exponent_samples() {
    std::vector<Sample> samples;
    for (std::uint8_t c = 0; c < 3; ++c) {
        samples.push_back({static_cast<std::uint16_t>(9 * c), 8, c, 0, 0, 8448});
        samples.push_back({27, 4, static_cast<std::uint8_t>(c | Sample::is_exponent), 0, 15, 31});
    }
    return samples;
}

std::vector<Sample> samples_of(const Layout& layout) {
    if (layout.format == Format::Rgb9e5) return shared_exponent_samples();
    const FormatInfo& format = info(layout.format);
    const std::string_view letters = row_of(layout.format).samples;
    const std::size_t bits = 8 * format.block_bytes / letters.size();

    Sample common{.bits_less_one = static_cast<std::uint8_t>(bits - 1), .upper = bits < 32 ? (1U << bits) - 1 : ~0U};
    if (format.depth == Depth::F32) {
        const bool has_sign = layout.format != Format::Bc6h;
        common.channel = Sample::is_float | (has_sign ? Sample::is_signed : 0);
        common.lower = std::bit_cast<std::uint32_t>(has_sign ? -1.0f : 0.0f);
        common.upper = std::bit_cast<std::uint32_t>(1.0f);
    } else if (is_signed(layout.format)) {
        common.channel = Sample::is_signed;
        common.lower = 0x80000000;
        common.upper = 0x7fffffff;
    }

    std::vector<Sample> samples(letters.size(), common);
    for (std::size_t i = 0; i < samples.size(); ++i) {
        samples[i].bit_offset = i * bits;
        samples[i].channel |= channel_id(letters[i]);
        if (letters[i] == 'a' && is_srgb(layout.format, layout.colorspace)) samples[i].channel |= Sample::is_linear;
    }
    return samples;
}

[[noreturn]] void refuse_format(std::uint32_t number, Model model) {
    if (number == 0 && (model == Model::Etc1s || model == Model::Uastc)) {
        throw Error(fmt::format("the KTX2 file holds Basis Universal data ({}), which Smelt doesn't read",
                                model == Model::Uastc ? "UASTC" : "ETC1S"),
                    "use the original image, or run 'ktx transcode' on it");
    }
    if (number == vulkan_signed_bc6h) {
        throw Error("the KTX2 file holds signed BC6H, which Smelt doesn't read",
                    "save it as unsigned BC6H or as floats");
    }
    throw Error(fmt::format("the KTX2 file has Vulkan format {}, which Smelt doesn't read", number));
}

} // namespace

std::uint32_t vulkan_number(Format format, Colorspace colorspace) {
    return is_srgb(format, colorspace) ? row_of(format).srgb : row_of(format).linear;
}

std::uint32_t type_size(Format format) {
    if (info(format).family != Family::Plain) return 1;
    return info(format).block_bytes / std::max<std::size_t>(row_of(format).samples.size(), 1);
}

Bytes data_format_descriptor(const Layout& layout) {
    const FormatInfo& format = info(layout.format);
    const std::vector<Sample> samples = samples_of(layout);
    Descriptor descriptor{.model = row_of(layout.format).model};
    descriptor.total_size = sizeof descriptor + samples.size() * sizeof(Sample);
    descriptor.block_size = descriptor.total_size - sizeof descriptor.total_size;
    if (is_srgb(layout.format, layout.colorspace)) descriptor.transfer = Descriptor::transfer_srgb;
    if (layout.alpha == AlphaMode::Premultiplied) descriptor.flags = Descriptor::flag_premultiplied;
    descriptor.block_sides_less_one[0] = format.block_width - 1;
    descriptor.block_sides_less_one[1] = format.block_height - 1;
    descriptor.plane_bytes[0] = format.block_bytes;

    Bytes bytes;
    append_value(bytes, descriptor);
    for (const Sample& sample : samples) append_value(bytes, sample);
    return bytes;
}

void set_vulkan_format(StoredLayout& stored, std::uint32_t number, ByteView descriptor_bytes) {
    if (descriptor_bytes.size() < sizeof(Descriptor)) throw Error("the KTX2 file's format descriptor is damaged");
    const auto descriptor = ByteReader(descriptor_bytes).read<Descriptor>();
    Layout& layout = stored.layout;
    layout.alpha = descriptor.flags & Descriptor::flag_premultiplied ? AlphaMode::Premultiplied : AlphaMode::Straight;

    const auto matches = [&](const auto& row) {
        if (number == 0 || (number != row.linear && number != row.srgb)) return false;
        layout.colorspace = number == row.srgb ? Colorspace::Srgb : Colorspace::Linear;
        return true;
    };
    if (const auto ours = std::ranges::find_if(vulkan_formats, matches); ours != vulkan_formats.end()) {
        layout.format = ours->format;
    } else if (const auto other = std::ranges::find_if(foreign_vulkan_formats, matches);
               other != foreign_vulkan_formats.end()) {
        stored.set_foreign(other->texel);
    } else {
        refuse_format(number, descriptor.model);
    }
    if (!info(layout.format).has_srgb) layout.colorspace = Colorspace::Linear;
}

} // namespace smelt::texture
