#include "runtime/packs.hpp"

#include "pack/writer.hpp"

#include <filesystem>
#include <fstream>
#include <random>

namespace smelt::test {

std::string random_text(std::size_t size, unsigned seed) {
    std::mt19937 random(seed);
    std::string text(size, '\0');
    for (char& c : text) c = static_cast<char>(random());
    return text;
}

std::string make_pack(const TempFolder& folder, const std::string& name, const Files& files, const std::string& base) {
    const TempFolder loose;
    std::vector<pack::Item> items;
    for (const auto& [product, text] : files) {
        const std::string file = std::to_string(items.size());
        loose.write(file, text);
        items.push_back({product, "data", "id:" + product, {"x", "y/z"}, loose / file, digest_of(as_bytes(text))});
    }
    base.empty() ? write_pack(folder / name, items) : write_patch(folder / name, items, folder / base, "");
    return folder / name;
}

std::string text_of(const rt::Store& store, const std::string& name) {
    const auto loaded = store.bytes(name.c_str());
    return loaded ? std::string(static_cast<const char*>(loaded->bytes), loaded->size) : loaded.status().message;
}

SmeltFileReader CountingReader::reader() {
    const auto open = [](void* user, const char* path, std::uint64_t* size) -> void* {
        if (!std::filesystem::is_regular_file(path)) return nullptr;
        ++static_cast<CountingReader*>(user)->open_files;
        *size = std::filesystem::file_size(path);
        return new std::ifstream(path, std::ios::binary);
    };
    const auto read = [](void* user, void* file, std::uint64_t offset, void* buffer, std::size_t size) -> int {
        static_cast<CountingReader*>(user)->bytes_read += size;
        auto& stream = *static_cast<std::ifstream*>(file);
        return stream.seekg(static_cast<std::streamoff>(offset))
            .read(static_cast<char*>(buffer), static_cast<std::streamsize>(size))
            .good();
    };
    const auto close = [](void* user, void* file) {
        --static_cast<CountingReader*>(user)->open_files;
        delete static_cast<std::ifstream*>(file);
    };
    return {open, read, close, this};
}

} // namespace smelt::test
