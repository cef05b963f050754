#include "base/byte_io.hpp"
#include "base/paths.hpp"
#include "base/uuid.hpp"
#include "remote/grpc_link.hpp"
#include "remote/storage/storage.hpp"

#include <fmt/core.h>

namespace smelt::remote {
namespace {

/// Well below the 4 MiB that servers take in a message.
constexpr std::size_t largest_message = 1 << 20;
constexpr std::size_t most_ids_in_a_message = 10'000;
/// What a blob adds to a batch besides its bytes.
constexpr std::size_t batch_overhead = 100;

class GrpcStorage final : public Storage {
public:
    explicit GrpcStorage(std::shared_ptr<GrpcLink> link) : link_(std::move(link)) {}

    std::optional<Bytes> result_of(const BlobId& action) override {
        auto [status, result] = link_->call(remote_method("ActionCache/GetActionResult"), request().add(2, action));
        if (status.code == Code::NotFound) return std::nullopt;
        status.check();
        return std::move(result);
    }

    void put_result(std::span<const Blob> action, ByteView result) override {
        put(action);
        link_->call(remote_method("ActionCache/UpdateActionResult"), request().add(2, action.front().id).add(3, result))
            .first.check();
    }

    std::vector<BlobId> missing(std::span<const BlobId> ids) override {
        std::vector<BlobId> absent;
        for (std::size_t at = 0; at < ids.size(); at += most_ids_in_a_message) {
            Message asked = request();
            for (const BlobId& id : ids.subspan(at, std::min(most_ids_in_a_message, ids.size() - at))) asked.add(2, id);
            const auto [status, response] =
                link_->call(remote_method("ContentAddressableStorage/FindMissingBlobs"), asked);
            status.check();
            for (const ByteView id : Fields(response).all(2)) absent.push_back(Fields(id).as_id());
        }
        return absent;
    }

    void put(std::span<const Blob> blobs) override {
        std::vector<Blob> batch;
        std::size_t size = 0;
        for (const Blob& blob : blobs) {
            const std::size_t room = blob.bytes.size() + batch_overhead;
            if (room > largest_message) {
                stream(blob);
                continue;
            }
            if (size + room > largest_message) put_batch(std::exchange(batch, {})), size = 0;
            batch.push_back(blob);
            size += room;
        }
        if (!batch.empty()) put_batch(batch);
    }

private:
    Message request() const { return Message().add(1, link_->server.instance); }

    std::string resource(const std::string& middle, const BlobId& id) const {
        return join_path(link_->server.instance, fmt::format("{}blobs/{}/{}", middle, id.digest.hex(), id.size));
    }

    /// ByteStream, since some servers lack BatchReadBlobs.
    std::optional<Bytes> download(const BlobId& id) override {
        GrpcCall call(link_->open(), "/google.bytestream.ByteStream/Read", link_->server.timeout);
        call.send(Message().add(1, resource("", id)));
        Bytes bytes;
        while (const auto piece = bytes.size() <= id.size ? call.receive() : std::nullopt)
            append(bytes, Fields(*piece).bytes(10));
        if (call.status.code == Code::NotFound) return std::nullopt;
        call.status.check();
        return bytes;
    }

    void put_batch(const std::vector<Blob>& blobs) {
        if (takes_batches_) {
            Message batch = request();
            for (const Blob& blob : blobs) batch.add(2, Message().add(1, blob.id).add(2, blob.bytes));
            const auto [status, response] =
                link_->call(remote_method("ContentAddressableStorage/BatchUpdateBlobs"), batch);
            if (status.code != Code::Unimplemented && status.code != Code::InvalidArgument) {
                status.check();
                for (const ByteView one : Fields(response).all(1)) Status::read(Fields(one).inner(2)).check();
                return;
            }
            takes_batches_ = false;
        }
        for (const Blob& blob : blobs) stream(blob);
    }

    void stream(const Blob& blob) {
        constexpr std::size_t piece_size = 256 << 10;
        GrpcCall call(link_->open(), "/google.bytestream.ByteStream/Write", link_->server.timeout);
        const std::string name = resource("uploads/" + random_uuid() + '/', blob.id);
        for (std::size_t at = 0; at == 0 || at < blob.bytes.size(); at += piece_size) {
            const ByteView piece = blob.bytes.subspan(at, std::min(piece_size, blob.bytes.size() - at));
            const bool is_last = at + piece.size() == blob.bytes.size();
            call.send(Message().add(1, at == 0 ? name : "").add_number(2, at).add_number(3, is_last).add(10, piece));
        }
        while (call.receive()) {
        }
        if (call.status.code != Code::AlreadyExists) call.status.check();
    }

    std::shared_ptr<GrpcLink> link_;
    std::atomic<bool> takes_batches_ = true;
};

} // namespace

std::unique_ptr<Storage> make_grpc_storage(std::shared_ptr<GrpcLink> link) {
    return std::make_unique<GrpcStorage>(std::move(link));
}

} // namespace smelt::remote
