#include "script/plugin/library.hpp"

#include "os/files.hpp"
#include "os/library.hpp"
#include "script/plugin/foreign_call.hpp"

#include <fmt/core.h>

namespace smelt::script::plugin {

Error load_error(const std::string& path, std::string_view cause) {
    return Error(fmt::format("can't load the plugin '{}': {}", path, cause));
}

std::vector<Part> load_parts(const std::string& path) {
    const SmeltPlugin* table = nullptr;
    call_foreign([&] {
        void* entry = os::Library(path).find("smelt_plugin");
        if (!entry) throw Error("it doesn't export smelt_plugin", "define that function as smelt_plugin.h shows");
        table = reinterpret_cast<decltype(&smelt_plugin)>(entry)();
    });
    if (!table) throw Error("its smelt_plugin returned null");
    return read_table(*table);
}

void PinnedFile::check() {
    if (os::stamp_of(path_) == checked_) return;
    const auto file = os::InputFile::if_present(path_);
    if (!file || digest_of(file->read_all()) != digest_) {
        throw Error(fmt::format("the plugin '{}' changed during the build", path_), "build again");
    }
    checked_ = file->stamp();
}

} // namespace smelt::script::plugin
