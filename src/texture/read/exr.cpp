// The only file that includes OpenEXR, whose headers are slow to compile.

#include "texture/read/fixups.hpp"
#include "texture/read/readers.hpp"

#include <IexBaseExc.h>
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfIO.h>
#include <ImfInputFile.h>
#include <ImfPartType.h>
#include <ImfRgbaFile.h>
#include <fmt/core.h>

namespace smelt::texture {
namespace {

/// OpenEXR then decodes on the calling thread.
constexpr int no_threads = 0;

/// As the file has it. Both corners are inside it.
struct Window {
    std::int32_t left = 0, top = 0, right = -1, bottom = -1;

    Extent extent() const { return checked_extent(std::int64_t{right} - left + 1, std::int64_t{bottom} - top + 1); }
    bool operator==(const Window&) const = default;
};

/// The picture is the display window. The stored pixels, the data window, may cover less or more.
struct Windows {
    Window display;
    Window data;
};

/// Walks the first header. Throws Error for windows and tiles over the limit, before OpenEXR can allocate for them.
Windows read_windows(const ReadAt& file) {
    constexpr std::size_t longest_name = 255, most_attributes = 10000;
    std::uint64_t at = 8;
    const auto next_name = [&] {
        const Bytes bytes = file(at, longest_name + 1);
        const std::size_t size = as_text(bytes).find('\0');
        if (size == std::string_view::npos && bytes.size() <= longest_name) throw_truncated();
        if (size == std::string_view::npos) throw_undecodable("OpenEXR", "its header is damaged");
        at += size + 1;
        return std::string(as_text(bytes).substr(0, size));
    };
    Windows windows;
    for (std::size_t i = 0; i < most_attributes; ++i) {
        const std::string name = next_name();
        if (name.empty()) break;
        const std::string type = next_name();
        const std::uint64_t size = number_at(file, at, 4, std::endian::little);
        at += 4;
        if (name == "displayWindow") windows.display = ByteReader(file(at, sizeof(Window))).read<Window>();
        if (name == "dataWindow") windows.data = ByteReader(file(at, sizeof(Window))).read<Window>();
        if (type == "tiledesc") {
            checked_extent(number_at(file, at, 4, std::endian::little),
                           number_at(file, at + 4, 4, std::endian::little));
        }
        at += size;
    }
    for (const Window& window : {windows.display, windows.data}) window.extent();
    return windows;
}

class MemoryStream : public Imf::IStream {
public:
    explicit MemoryStream(ByteView bytes) : IStream(""), bytes_(bytes) {}

    bool read(char* out, int count) override {
        if (count < 0 || position_ > bytes_.size() || static_cast<std::size_t>(count) > bytes_.size() - position_) {
            truncated_ = true;
            throw Iex::InputExc("the file is truncated");
        }
        std::copy_n(bytes_.data() + position_, count, out);
        position_ += count;
        return position_ < bytes_.size();
    }

    std::uint64_t tellg() override { return position_; }
    void seekg(std::uint64_t position) override { position_ = position; }
    bool truncated() const { return truncated_; }

private:
    ByteView bytes_;
    std::uint64_t position_ = 0;
    bool truncated_ = false;
};

/// The names of the channels that give red, green, blue and alpha. Those that the file lacks read as 0, or 1 for alpha.
using ChannelNames = std::array<std::string, 4>;

/// The unnamed layer's colour or luminance, else Blender's finished render or the first layer with colour, else a lone
/// channel of any name as grey.
ChannelNames choose_channels(const Imf::ChannelList& channels) {
    const auto has_color = [&](const std::string& layer) {
        return channels.findChannel(layer + 'R') || channels.findChannel(layer + 'G') ||
               channels.findChannel(layer + 'B');
    };
    if (has_color("")) return {"R", "G", "B", "A"};
    if (channels.findChannel("Y")) return {"Y", "Y", "Y", "A"};
    std::set<std::string> layers;
    channels.layers(layers);
    std::erase_if(layers, [&](const std::string& layer) { return !has_color(layer + '.'); });
    if (!layers.empty()) {
        const auto blenders =
            std::ranges::find_if(layers, [](const auto& layer) { return layer.ends_with("Combined"); });
        const std::string& layer = blenders == layers.end() ? *layers.begin() : *blenders;
        return {layer + ".R", layer + ".G", layer + ".B", layer + ".A"};
    }
    std::vector<std::string> names;
    for (auto channel = channels.begin(); channel != channels.end(); ++channel) names.emplace_back(channel.name());
    if (names.size() == 1) {
        const std::string& name = names.front();
        return {name, name, name, name == "A" ? "" : "A"};
    }
    throw Error("the OpenEXR file has no R, G, B or Y channel", "save it as RGB or RGBA");
}

SourceImage read_channels(Imf::InputFile& file, Extent extent) {
    const Imf::Header& header = file.header();
    const ChannelNames names = choose_channels(header.channels());
    const bool grey = names[0] == names[1];
    SourceImage source{Image(extent, Depth::F32), 16};
    float* const pixels = source.image.row<float>(0);

    Imf::FrameBuffer buffer;
    for (int c = 0; c < 4; ++c) {
        if (names[c].empty() || (grey && (c == 1 || c == 2))) continue;
        const Imf::Channel* channel = header.channels().findChannel(names[c]);
        if (channel && channel->type != Imf::HALF) source.bits = 32;
        constexpr std::size_t step = bytes_per_pixel(Depth::F32);
        buffer.insert(names[c], Imf::Slice::Make(Imf::FLOAT, pixels + c, header.dataWindow(), step, step * extent.width,
                                                 1, 1, c == 3 ? 1 : 0));
    }
    file.setFrameBuffer(buffer);
    file.readPixels(header.dataWindow().min.y, header.dataWindow().max.y);

    if (grey) {
        for (float* pixel = pixels; pixel != pixels + 4 * extent.area(); pixel += 4) pixel[1] = pixel[2] = pixel[0];
    }
    if (names[3].empty()) make_opaque(source.image);
    return source;
}

/// Only OpenEXR's simpler interface, which works in halves, turns subsampled chroma back into colour.
SourceImage read_luminance_chroma(Imf::IStream& stream, Extent extent) {
    Imf::RgbaInputFile file(stream, no_threads);
    const Imath::Box2i window = file.dataWindow();
    SourceImage source{Image(extent, Depth::F32), 16};
    std::vector<Imf::Rgba> row(extent.width);
    file.setFrameBuffer(row.data() - window.min.x, 1, 0);
    for (int y = 0; y < extent.height; ++y) {
        file.readPixels(window.min.y + y);
        float* out = source.image.row<float>(y);
        for (const Imf::Rgba& pixel : row)
            out = std::ranges::copy(std::array{pixel.r, pixel.g, pixel.b, pixel.a}, out).out;
    }
    return source;
}

/// Outside the data is black, which is transparent in a file with alpha.
Image frame(Image data, const Windows& windows, bool has_alpha) {
    const auto& [display, stored] = windows;
    if (display == stored) return data;
    Image framed(display.extent(), Depth::F32);
    std::ranges::fill(framed.bytes(), 0);
    if (!has_alpha) make_opaque(framed);
    const std::int64_t left = std::max(display.left, stored.left), right = std::min(display.right, stored.right);
    const std::int64_t top = std::max(display.top, stored.top), bottom = std::min(display.bottom, stored.bottom);
    for (std::int64_t y = top; y <= bottom && left <= right; ++y) {
        std::copy_n(data.row<float>(y - stored.top) + 4 * (left - stored.left), 4 * (right - left + 1),
                    framed.row<float>(y - display.top) + 4 * (left - display.left));
    }
    return framed;
}

SourceImage decode(MemoryStream& stream, const Windows& windows) {
    Imf::InputFile file(stream, no_threads);
    const Imf::Header& header = file.header();
    if (header.hasType() && Imf::isDeepData(header.type())) {
        throw Error("the OpenEXR file holds deep data, which Smelt doesn't read", "flatten it");
    }
    // The image is sized by our reading of the header and filled by OpenEXR's, so the two must agree.
    const auto [min, max] = header.dataWindow();
    if (Window{min.x, min.y, max.x, max.y} != windows.data) throw_undecodable("OpenEXR", "its header is damaged");
    const Imf::ChannelList& channels = header.channels();
    const bool has_chroma = channels.findChannel("RY") || channels.findChannel("BY");
    if (has_chroma) stream.seekg(0);
    const Extent extent = windows.data.extent();
    SourceImage source = has_chroma ? read_luminance_chroma(stream, extent) : read_channels(file, extent);

    const bool has_alpha = channels.findChannel(choose_channels(channels)[3]);
    if (has_alpha) unpremultiply(source.image);
    return {frame(std::move(source.image), windows, has_alpha), source.bits, true};
}

} // namespace

bool is_exr(ByteView start) {
    return as_text(start).starts_with("\x76\x2f\x31\x01");
}

ImageHeader peek_exr(const ReadAt& file) {
    return {read_windows(file).display.extent(), Depth::F32};
}

SourceImage read_exr(ByteView file) {
    const Windows windows = read_windows(read_at(file));
    MemoryStream stream(file);
    try {
        return decode(stream, windows);
    } catch (const Iex::BaseExc& failure) {
        if (stream.truncated()) throw_truncated();
        // The message starts with the file's name, which is empty here.
        const std::string_view message = failure.what(), name_end = "\"\". ";
        const std::size_t at = message.rfind(name_end);
        throw_undecodable("OpenEXR", at == std::string_view::npos ? message : message.substr(at + name_end.size()));
    }
}

std::string exr_library_version() {
    return OPENEXR_PACKAGE_STRING;
}

} // namespace smelt::texture
