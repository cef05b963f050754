#pragma once

#include "model/gltf/document.hpp"

namespace smelt::model::gltf {

/// A document's bytes, fetched and decompressed when first needed, so that a fallback buffer is never asked for.
/// What it hands out lasts as long as it does.
class Buffers {
public:
    Buffers(const Document& document, std::size_t file_size, const ImportHost& host)
        : document_(document), host_(host), supplied_(file_size) {}

    /// Throws Error unless the whole buffer view is there.
    ByteView view(int index);

    /// Comes before every allocation whose size the file dictates. A few bytes of glTF can ask for the same data, or
    /// for zeros, without end: this throws Error once the total is out of proportion to the bytes supplied.
    void spend(std::uint64_t bytes);

private:
    ByteView buffer(int index);
    ByteView fetch(const Field& buffer, int index);
    ByteView range(const Field& view);
    Bytes decompress(const Field& compressed);

    const Document& document_;
    const ImportHost& host_;
    std::map<int, ByteView> buffers_;
    std::map<int, Bytes> data_uris_;
    std::map<int, Bytes> decompressed_;
    std::uint64_t supplied_ = 0;
    std::uint64_t spent_ = 0;
};

} // namespace smelt::model::gltf
