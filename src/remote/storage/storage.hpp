#pragma once

#include "remote/messages.hpp"
#include "remote/server.hpp"

#include <memory>

namespace smelt::remote {

class GrpcLink;

/// Bazel's two stores: results by their actions' digests, and blobs by their own. Any thread may call. Each call ends
/// in bounded time, or throws Trouble or os::Interrupted.
class Storage {
public:
    virtual ~Storage() = default;

    /// An ActionResult.
    virtual std::optional<Bytes> result_of(const BlobId& action) = 0;

    /// `action` is the Action, and then what that names. Only some servers want their bytes.
    virtual void put_result(std::span<const Blob> action, ByteView result) = 0;

    /// Nothing if it is missing. Throws Trouble if the bytes aren't that blob's.
    std::optional<Bytes> get(const BlobId& id);

    virtual std::vector<BlobId> missing(std::span<const BlobId> ids) = 0;
    virtual void put(std::span<const Blob> blobs) = 0;

protected:
    /// Stops once it has more than the size.
    virtual std::optional<Bytes> download(const BlobId& id) = 0;
};

/// More than any real ActionResult of ours, or list of entries.
constexpr std::uint64_t largest_result = 64 << 20;

/// For a folder or HTTP. It makes no contact until it is used.
std::unique_ptr<Storage> make_file_storage(const Server& server);

std::unique_ptr<Storage> make_grpc_storage(std::shared_ptr<GrpcLink> link);

} // namespace smelt::remote
