#include "base/parallel.hpp"
#include "texture/read/fixups.hpp"
#include "texture/read/psd_file.hpp"
#include "texture/read/readers.hpp"

namespace smelt::texture {
namespace {

/// PackBits: a signed count, then that many bytes plus one, or if it is negative one byte to repeat.
void expand_runs(ByteView in, std::span<std::uint8_t> out) {
    constexpr int padding = -128;
    while (!out.empty()) {
        if (in.size() < 2) throw_undecodable("PSD", "a row is too short");
        const int code = in[0] < 128 ? in[0] : in[0] - 256;
        const std::size_t count = code == padding ? 0 : std::abs(code) + 1;
        const std::size_t size = code >= 0 ? count : std::min<std::size_t>(count, 1);
        if (count > out.size() || size >= in.size()) throw_undecodable("PSD", "a run doesn't fit its row");
        code >= 0 ? std::copy_n(&in[1], count, out.data()) : std::fill_n(out.data(), count, in[1]);
        in = in.subspan(1 + size);
        out = out.subspan(count);
    }
}

/// Decodes the rows of any channel, one at a time.
template <typename Channel>
class RowReader {
public:
    explicit RowReader(const PsdFile& psd) : psd_(psd), values_(psd.header.extent.width) {}

    /// The result lasts until the next call. A bitmap's bits stay packed.
    std::span<const Channel> read(int channel, int y) {
        const ByteView stored = psd_.rows[channel * psd_.header.extent.height + y];
        const std::span bytes(reinterpret_cast<std::uint8_t*>(values_.data()), psd_.header.row_bytes());
        if (psd_.run_length_coded) {
            expand_runs(stored, bytes);
        } else {
            std::ranges::copy(stored, bytes.begin());
        }
        for (std::size_t at = 0; at < bytes.size(); at += sizeof(Channel)) {
            std::ranges::reverse(bytes.subspan(at, sizeof(Channel)));
        }
        return values_;
    }

private:
    const PsdFile& psd_;
    std::vector<Channel> values_;
};

/// Layers that cover the whole canvas still have a transparency channel. It then gives way to one that was painted.
template <typename Channel>
std::optional<int> choose_alpha(const PsdFile& psd) {
    if (!psd.transparency || !psd.saved_alpha) return psd.transparency ? psd.transparency : psd.saved_alpha;
    RowReader<Channel> rows(psd);
    for (int y = 0; y < psd.header.extent.height; ++y) {
        if (std::ranges::min(rows.read(*psd.transparency, y)) < full_scale<Channel>) return psd.transparency;
    }
    return psd.saved_alpha;
}

/// Photoshop blends the colours over white, but some other writers don't. Blending can't give less than 1 - alpha.
template <typename Channel>
bool has_matte(const PsdFile& psd, int alpha) {
    // Photoshop dithers, so its colours stray by a step or two.
    constexpr float slack = 8 / 255.0f;
    RowReader<Channel> alpha_rows(psd), color_rows(psd);
    for (int y = 0; y < psd.header.extent.height; ++y) {
        const std::span alphas = alpha_rows.read(alpha, y);
        for (int channel = 0; channel < psd.header.color_channels(); ++channel) {
            for (int x = 0; const Channel value : color_rows.read(channel, y)) {
                const Channel opacity = alphas[x++];
                if (opacity < full_scale<Channel> && opacity > 0 && to_unit(value) + slack < 1 - to_unit(opacity))
                    return false;
            }
        }
    }
    return true;
}

/// Undoes blending over white. Where alpha is zero there is no colour to recover.
template <typename Channel>
Channel without_matte(Channel blended, Channel alpha) {
    if (!(alpha > 0) || alpha == full_scale<Channel>) return blended;
    return from_unit<Channel>(static_cast<float>(blended - (full_scale<Channel> - alpha)) / alpha);
}

/// `pixels` have their alpha already.
template <typename Channel>
void place_colors(RowReader<Channel>& rows, int channels, bool matted, int y, Channel* pixels) {
    for (int channel = 0; channel < channels; ++channel) {
        Channel* pixel = pixels;
        for (const Channel stored : rows.read(channel, y)) {
            const Channel value = matted ? without_matte(stored, pixel[3]) : stored;
            if (channels == 1) {
                std::fill_n(pixel, 3, value);
            } else if (channel < 3) {
                pixel[channel] = value;
            } else {
                // Inks are stored as the light that they leave, so black multiplies the others.
                for (int c = 0; c < 3; ++c) pixel[c] = multiply(pixel[c], value);
            }
            pixel += 4;
        }
    }
}

template <typename Channel>
void decode_channels(const PsdFile& psd, std::optional<int> alpha, Image& image) {
    const bool matted = alpha && alpha == psd.transparency && has_matte<Channel>(psd, *alpha);
    if (!alpha) make_opaque(image);
    parallel_for(image.height(), rows_per_task(image.width()), [&](int begin, int end) {
        RowReader<Channel> rows(psd);
        for (int y = begin; y < end; ++y) {
            Channel* const pixels = image.row<Channel>(y);
            if (alpha) {
                for (int x = 0; const Channel value : rows.read(*alpha, y)) pixels[4 * x++ + 3] = value;
            }
            place_colors(rows, psd.header.color_channels(), matted, y, pixels);
        }
    });
}

void decode_indices(const PsdFile& psd, std::optional<int> alpha, Image& image) {
    RowReader<std::uint8_t> rows(psd);
    for (int y = 0; y < image.height(); ++y) {
        const std::span pixels = pixels_of_row(image, y);
        look_up(rows.read(0, y), psd.header.bits, psd.palette, pixels);
        if (!alpha) continue;
        for (int x = 0; const std::uint8_t value : rows.read(*alpha, y)) pixels[x++][3] = value;
    }
}

} // namespace

bool is_psd(ByteView start) {
    return as_text(start).starts_with("8BPS");
}

ImageHeader peek_psd(const ReadAt& file) {
    const PsdHeader header = read_psd_header(file(0, PsdHeader::size));
    return {header.extent, header.depth()};
}

SourceImage read_psd(ByteView file) {
    const PsdFile psd = parse_psd(file);
    Image image(psd.header.extent, psd.header.depth());
    with_channel_type(image.depth(), [&]<typename Channel>(Channel) {
        const std::optional<int> alpha = choose_alpha<Channel>(psd);
        psd.palette.empty() ? decode_channels<Channel>(psd, alpha, image) : decode_indices(psd, alpha, image);
        // A new channel is black until somebody paints it.
        if (alpha && alpha == psd.saved_alpha) make_opaque_if_alpha_is_blank(image);
    });
    // Photoshop's 32-bit mode is its HDR mode.
    return {std::move(image), psd.header.bits, psd.header.bits == 32};
}

} // namespace smelt::texture
