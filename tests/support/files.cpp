#include "support/files.hpp"

#include "support/seeds.hpp"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>

namespace smelt::test {

namespace fs = std::filesystem;

TempFolder::TempFolder() : path_(fs::canonical(fs::temp_directory_path()) / "smelt-test-XXXXXX") {
    if (!mkdtemp(path_.data())) throw std::runtime_error("can't make " + path_);
}

TempFolder::~TempFolder() {
    keep_seeds_in(path_);
    std::error_code ignored;
    fs::remove_all(path_, ignored);
}

void TempFolder::write(const std::string& name, std::string_view text) const {
    fs::create_directories(fs::path(*this / name).parent_path());
    if (!(std::ofstream(*this / name, std::ios::binary) << text)) throw std::runtime_error("can't write " + name);
}

std::string TempFolder::read(const std::string& name) const {
    return std::string(as_text(load(*this / name)));
}

bool TempFolder::has(const std::string& name) const {
    return fs::exists(*this / name);
}

void TempFolder::remove(const std::string& name) const {
    if (fs::remove_all(*this / name) == 0) throw std::runtime_error("there is no " + name);
}

void TempFolder::rename(const std::string& from, const std::string& to) const {
    fs::create_directories(fs::path(*this / to).parent_path());
    fs::rename(*this / from, *this / to);
}

std::vector<std::string> TempFolder::list(const std::string& folder) const {
    std::vector<std::string> names;
    if (!has(folder)) return names;
    for (const auto& entry : fs::recursive_directory_iterator(*this / folder)) {
        if (!entry.is_directory()) names.push_back(entry.path().lexically_relative(*this / folder));
    }
    std::ranges::sort(names);
    return names;
}

Bytes load(const std::string& path) {
    Bytes bytes(fs::file_size(path));
    std::ifstream(path, std::ios::binary).read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes));
    return bytes;
}

std::optional<std::string> corpus_path(const std::string& name) {
    const char* corpus = std::getenv("SMELT_CORPUS");
    if (!corpus || !*corpus) return std::nullopt;
    return std::string(corpus) + '/' + name;
}

} // namespace smelt::test
