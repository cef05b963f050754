#include "base/byte_io.hpp"
#include "base/paths.hpp"
#include "os/files.hpp"
#include "os/folders.hpp"
#include "os/output_file.hpp"
#include "remote/storage/files.hpp"

namespace smelt::remote {
namespace {

/// Laid out as nginx keeps it, so that one folder can serve both ways.
class FolderFiles final : public Files {
public:
    explicit FolderFiles(std::string folder) : folder_(std::move(folder)) {}

    std::optional<Bytes> read(const std::string& name, std::uint64_t most, Pace& pace) override try {
        const auto file = os::InputFile::if_present(join_path(folder_, name));
        if (!file) return require_place(), std::nullopt;
        Bytes bytes;
        bytes.reserve(std::min(file->size(), most));
        for (std::uint64_t at = 0; at < file->size() && at <= most; at += piece_size) {
            append(bytes, file->read_at(at, piece_size));
            pace.add(piece_size);
        }
        return bytes;
    } catch (const Error& error) {
        throw Trouble{Trouble::Kind::Lasting, std::string("we ") + error.what()};
    }

    bool has(const std::string& name) override { return os::stamp_of(join_path(folder_, name)).has_value(); }

    void write(const std::string& name, ByteView bytes, Pace& pace) override try {
        require_place();
        os::OutputFile file(join_path(folder_, name));
        for (std::size_t at = 0; at < bytes.size(); at += piece_size) {
            file.append(bytes.subspan(at, std::min(piece_size, bytes.size() - at)));
            pace.add(piece_size);
        }
        file.commit({});
    } catch (const Error& error) {
        throw Trouble{Trouble::Kind::Lasting, std::string("we ") + error.what()};
    }

private:
    /// The folder itself may be new. If its parent is missing too, a drive isn't mounted.
    void require_place() const {
        if (!os::is_folder(std::string(folder_of(folder_))))
            throw Trouble{Trouble::Kind::Lasting, "there is no such folder"};
    }

    std::string folder_;
};

} // namespace

std::shared_ptr<Files> make_folder_files(const Server& server) {
    return std::make_shared<FolderFiles>(server.path);
}

} // namespace smelt::remote
