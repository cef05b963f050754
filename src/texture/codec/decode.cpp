#include "texture/codec/decode.hpp"

#include "texture/codec/codecs.hpp"

#include <cassert>

namespace smelt::texture {

Bytes decode(ByteView blocks, Format format, int width, int height) {
    assert(blocks.size() == encoded_size(format, width, height));
    switch (info(format).family) {
    case Family::Plain: return decode_plain(blocks, format, width, height);
    case Family::Etc2: return decode_etc(blocks, format, width, height);
    case Family::Astc: return decode_astc(blocks, format, width, height);
    case Family::Bc: break;
    }
    return format == Format::Bc6h ? decode_bc6h(blocks, width, height) : decode_bc(blocks, format, width, height);
}

} // namespace smelt::texture
