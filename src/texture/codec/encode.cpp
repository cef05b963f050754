#include "texture/codec/encode.hpp"

#include "texture/codec/codecs.hpp"

#include <cassert>

namespace smelt::texture {

void encode(PixelView pixels, Format format, const EncodeOptions& options, std::span<std::uint8_t> out) {
    assert(pixels.width > 0 && pixels.height > 0 && pixels.depth == info(format).depth);
    assert(out.size() == encoded_size(format, pixels.width, pixels.height));
    switch (info(format).family) {
    case Family::Plain: return encode_plain(pixels, format, out);
    case Family::Etc2: return encode_etc(pixels, format, options, out);
    case Family::Astc: return encode_astc(pixels, format, options, out);
    case Family::Bc: break;
    }
    if (format == Format::Bc6h) return encode_bc6h(pixels, options, out);
    encode_bc(pixels, format, options, out);
    if (options.rdo > 0 && has_rdo(format)) trade_error_for_size(pixels, format, options, out);
}

} // namespace smelt::texture
