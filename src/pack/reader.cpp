#include "pack/reader.hpp"

#include "base/error.hpp"
#include "base/paths.hpp"
#include "os/files.hpp"
#include "os/folders.hpp"
#include "os/output_file.hpp"

#include <fmt/core.h>

namespace smelt::pack {

OpenPack::OpenPack(std::string path) : path_(std::move(path)) {
    [[maybe_unused]] const os::InputFile with_the_systems_reason(path_);
    expect_ok(file_.open(path_.c_str()));
}

void OpenPack::expect_ok(SmeltStatus status, std::string_view entry) const {
    if (status.code == SMELT_OK) return;
    throw Error(Place{path_}, entry.empty() ? status.message : fmt::format("{}: {}", entry, status.message));
}

Reader::Reader(std::string path) : OpenPack(std::move(path)) {
    expect_ok(pack_.open(file()));
}

std::vector<Record> Reader::records() const {
    std::vector<Record> all(pack_.header().entries);
    for (std::uint32_t i = 0; i < all.size(); ++i) expect_ok(pack_.at(i, all[i]));
    return all;
}

void Reader::read(const Record& record, const std::function<void(ByteView)>& take) const {
    Bytes bytes;
    std::uint64_t offset = 0;
    for (std::uint32_t i = 0; i < record.pieces; ++i, offset += bytes.size()) {
        bytes.resize(record.piece(i).size);
        expect_ok(pack_.read(record, offset, bytes.data(), bytes.size()), record.entry.name);
        take(bytes);
    }
}

void Reader::verify() const {
    const SmeltStatus status = pack_.verify();
    // Reading finds the entry to name, if it is an entry that is damaged.
    for (const Record& record : status.code != SMELT_OK ? records() : std::vector<Record>())
        read(record, [](ByteView) {});
    expect_ok(status);
}

bool is_pack(const std::string& path) {
    return as_text(os::InputFile(path).read_at(0, 4)) == SMELT_PACK_MAGIC;
}

std::vector<std::string> dependencies_of(const SmeltEntry& entry) {
    std::vector<std::string> names;
    for (const char* next = entry.dependencies; names.size() < entry.dependency_count; next += names.back().size() + 1)
        names.emplace_back(next);
    return names;
}

std::uint64_t stored_size_of(const Record& record) {
    std::uint64_t size = 0;
    for (std::uint32_t i = 0; i < record.pieces; ++i) size += record.piece(i).stored_size;
    return size;
}

void make_folder_for(std::span<const std::string> names, const std::string& folder) {
    const std::string real_folder = os::real_path(folder);
    for (const std::string& name : names) {
        // A link that is in the folder already could lead out of it too.
        if (!stays_inside(name) || !is_within(os::real_path(join_path(real_folder, folder_of(name))), real_folder))
            throw Error(fmt::format("the entry '{}' would land outside '{}'", name, folder), "nothing was written");
    }
    os::make_folders(folder);
}

std::vector<std::string> unpack(const Reader& reader, const std::string& folder) {
    std::vector<Record> records = reader.records();
    std::erase_if(records, [](const Record& record) { return record.is_removed(); });
    std::vector<std::string> names;
    names.reserve(records.size());
    for (const Record& record : records) names.emplace_back(record.entry.name);
    make_folder_for(names, folder);
    for (const Record& record : records) {
        os::OutputFile file(join_path(folder, record.entry.name));
        reader.read(record, [&](ByteView bytes) { file.append(bytes); });
        file.commit();
    }
    return names;
}

} // namespace smelt::pack
