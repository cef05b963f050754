#include "base/error.hpp"
#include "texture/codec/codecs.hpp"

namespace smelt::texture {

void trade_error_for_size(PixelView, Format, const EncodeOptions&, std::span<std::uint8_t>) {
    throw Error("this format has no codec");
}

} // namespace smelt::texture
