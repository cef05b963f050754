#include "base/error.hpp"
#include "texture/codec/codecs.hpp"

namespace smelt::texture {

void encode_bc6h(PixelView, const EncodeOptions&, std::span<std::uint8_t>) {
    throw Error("this format has no codec");
}
Bytes decode_bc6h(ByteView, int, int) {
    throw Error("this format has no codec");
}

} // namespace smelt::texture
