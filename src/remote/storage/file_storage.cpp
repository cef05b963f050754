#include "os/interrupt.hpp"
#include "remote/storage/files.hpp"
#include "remote/storage/storage.hpp"

#include <future>
#include <thread>

namespace smelt::remote {
namespace {

class FileStorage final : public Storage {
public:
    explicit FileStorage(const Server& server)
        : timeout_(server.timeout),
          files_(server.protocol == Server::Protocol::Folder ? make_folder_files(server) : make_http_files(server)) {}

    std::optional<Bytes> result_of(const BlobId& action) override {
        return read("ac/" + action.digest.hex(), largest_result);
    }

    void put_result(std::span<const Blob> action, ByteView result) override {
        write("ac/" + action.front().id.digest.hex(), result);
    }

    std::vector<BlobId> missing(std::span<const BlobId> ids) override {
        std::vector<BlobId> absent;
        for (const BlobId& id : ids) {
            if (!in_time([name = name_of(id)](Files& files, Pace&) { return files.has(name); })) absent.push_back(id);
        }
        return absent;
    }

    void put(std::span<const Blob> blobs) override {
        for (const Blob& blob : blobs) write(name_of(blob.id), blob.bytes);
    }

private:
    static std::string name_of(const BlobId& id) { return "cas/" + id.digest.hex(); }

    std::optional<Bytes> download(const BlobId& id) override { return read(name_of(id), id.size); }

    std::optional<Bytes> read(std::string name, std::uint64_t most) {
        return in_time(
            [name = std::move(name), most](Files& files, Pace& pace) { return files.read(name, most, pace); });
    }

    void write(std::string name, ByteView bytes) {
        in_time([name = std::move(name), copy = Bytes(bytes.begin(), bytes.end())](Files& files, Pace& pace) {
            files.write(name, copy, pace);
        });
    }

    /// A dead mount or name server can block a call beyond any socket's time-out. So each runs on a thread that can be
    /// left behind, and that owns all it uses.
    template <typename Work>
    std::invoke_result_t<Work, Files&, Pace&> in_time(Work work) {
        constexpr std::chrono::milliseconds between_looks(20);
        const auto pace = std::make_shared<Pace>(timeout_);
        std::packaged_task task([files = files_, pace, work = std::move(work)] { return work(*files, *pace); });
        auto result = task.get_future();
        std::thread(std::move(task)).detach();
        while (result.wait_for(between_looks) != std::future_status::ready) {
            if (os::interrupt_signal() != 0) throw os::Interrupted{};
            if (Clock::now() > pace->deadline()) pace->give_up();
        }
        return result.get();
    }

    Seconds timeout_;
    std::shared_ptr<Files> files_;
};

} // namespace

std::unique_ptr<Storage> make_file_storage(const Server& server) {
    return std::make_unique<FileStorage>(server);
}

} // namespace smelt::remote
