#include "dialects/source/project/adoption.hpp"

#include "base/paths.hpp"
#include "dialects/source/models/qc.hpp"
#include "dialects/source/models/studiomdl.hpp"
#include "dialects/source/project/times.hpp"
#include "engine/freshness.hpp"
#include "os/folders.hpp"

#include <algorithm>

namespace smelt::source {
namespace {

struct Files {
    /// From the root.
    std::vector<std::string> content;
    /// From the output folder.
    std::vector<std::string> game;
};

Files files_of(const Entry& entry) try {
    if (entry.problem || entry.type == "material") return {};
    if (entry.type == "texture") return {{entry.source}, {join_path(entry.mod, entry.game_file)}};

    const Qc qc = read_qc_file(entry.source);
    Files files{{entry.source}};
    const std::string stem = join_path(join_path(entry.mod, "models"), without_extension(qc.model));
    for (const std::string_view ending : model_file_endings) files.game.push_back(stem + std::string(ending));
    for (const QcInput& input : qc.inputs) {
        const auto mesh = os::find_file("", normal_path(join_path(folder_of(entry.source), input.path)));
        if (mesh) files.content.push_back(*mesh);
    }
    return files;
} catch (const Error&) {
    return {}; // Its build says what is wrong.
}

} // namespace

std::vector<std::string> foreign_products(engine::Workspace& workspace, const Entry& entry) {
    engine::Record record;
    if (workspace.state().table("").find(entry.name, record) && !record.products.empty()) return {};
    std::vector<std::string> names = files_of(entry).game;
    const std::string output = workspace.platform_folder("");
    std::erase_if(names, [&](const std::string& name) { return !os::stamp_of(join_path(output, name)); });
    return names;
}

void adopt_products(engine::Workspace& workspace, const Entry& entry, bool always) {
    const std::vector<std::string> names = foreign_products(workspace, entry);
    if (names.empty()) return;
    const std::string output = workspace.platform_folder("");
    const auto shares_their_time = [&](const std::string& content) {
        return have_one_time(std::array{content, join_path(output, names.front())});
    };
    const bool is_mod_companions = entry.type == "model" || !entry.mca.empty();
    if (!always && !(is_mod_companions && std::ranges::any_of(files_of(entry).content, shares_their_time))) return;

    engine::Record record{.source = {.name = entry.source}};
    for (const std::string& name : names) {
        os::write_file(join_path(engine::Layout().state + "/adopted", name), os::read_file(join_path(output, name)));
        record.products.push_back({name});
    }
    workspace.journal().note("", entry.name, record);
    workspace.state().put("", entry.name, record);
}

void disown_changed_products(engine::Workspace& workspace, const StillMakes& still_makes) {
    const engine::RecordTable& table = workspace.state().table("");
    const std::string output = workspace.platform_folder("");
    engine::Record record;
    for (const std::string_view name : table.names()) {
        const auto is_somebodys = [&](const engine::Product& product) {
            if (still_makes(name, product.name) || product.digest == Digest{}) return false;
            os::FileStamp stamp;
            return engine::digest_of_file(join_path(output, product.name), stamp).value_or(product.digest) !=
                   product.digest;
        };
        table.find(name, record);
        if (std::erase_if(record.products, is_somebodys) == 0) continue;
        record.recipe = {};
        workspace.state().put("", name, record);
        workspace.journal().forget();
    }
}

} // namespace smelt::source
