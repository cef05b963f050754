#include "base/error.hpp"
#include "texture/codec/codecs.hpp"

namespace smelt::texture {

void encode_etc(PixelView, Format, const EncodeOptions&, std::span<std::uint8_t>) {
    throw Error("this format has no codec");
}
Bytes decode_etc(ByteView, Format, int, int) {
    throw Error("this format has no codec");
}

} // namespace smelt::texture
