#include "remote/storage/storage.hpp"

#include "remote/trouble.hpp"

namespace smelt::remote {

std::optional<Bytes> Storage::get(const BlobId& id) {
    // Servers needn't keep the empty blob.
    auto bytes = id.size == 0 ? Bytes() : download(id);
    if (bytes && blob_of(*bytes).id != id)
        throw Trouble{Trouble::Kind::Damaged, "the blob " + id.digest.hex() + " doesn't match its digest"};
    return bytes;
}

} // namespace smelt::remote
