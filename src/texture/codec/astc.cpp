#include "base/error.hpp"
#include "texture/codec/codecs.hpp"

namespace smelt::texture {

void encode_astc(PixelView, Format, const EncodeOptions&, std::span<std::uint8_t>) {
    throw Error("this format has no codec");
}
Bytes decode_astc(ByteView, Format, int, int) {
    throw Error("this format has no codec");
}
std::string encoder_versions() {
    return {};
}

} // namespace smelt::texture
