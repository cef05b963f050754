#include "dialects/source/project/fragments.hpp"

#include "base/paths.hpp"
#include "base/text.hpp"
#include "dialects/source/models/qc.hpp"
#include "os/files.hpp"
#include "project/file_names.hpp"

#include <algorithm>
#include <map>

namespace smelt::source {
namespace {

/// Most projects have only such files, and are spared the parsing.
bool plainly_names_a_model(const std::string& path) try {
    const Bytes bytes = os::read_file(path);
    return std::ranges::any_of(split(without_byte_order_mark(as_text(bytes)), '\n'),
                               [](std::string_view line) { return fold_case(trim(line)).starts_with("$modelname"); });
} catch (const Error&) {
    return false;
}

/// A fragment may make no sense by itself, and a model's mistakes are for its compiler to report.
Qc try_to_read(const std::string& path) try { return read_qc_file(path); } catch (const Error&) {
    return {};
}

} // namespace

std::set<std::string> find_qc_fragments(const std::string& folder, std::span<const std::string> files) {
    const auto is_qc = [](const std::string& name) { return project::ends_with_any_case(name, ".qc"); };
    const auto is_in_doubt = [&](const std::string& name) {
        return is_qc(name) && !plainly_names_a_model(join_path(folder, name));
    };
    if (std::ranges::none_of(files, is_in_doubt)) return {};

    std::map<std::string, std::string> nameless;
    std::set<std::string> included;
    for (const std::string& name : files) {
        if (!is_qc(name)) continue;
        const std::string path = join_path(folder, name);
        const Qc qc = try_to_read(path);
        if (qc.model.empty()) nameless.emplace(name, fold_case(normal_path(path)));
        for (const std::string& one : qc.includes)
            included.insert(fold_case(normal_path(join_path(folder_of(path), one))));
    }
    std::set<std::string> fragments;
    for (const auto& [name, path] : nameless) {
        if (included.contains(path)) fragments.insert(name);
    }
    return fragments;
}

} // namespace smelt::source
