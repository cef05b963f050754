#include "engine/build.hpp"
#include "engine/output_folder.hpp"

namespace smelt::engine {

std::vector<std::string> clean(Workspace& workspace, std::span<const std::string> folders, const Selection& selection) {
    workspace.load();
    std::vector<std::string> removed;
    for (const std::string& platform : folders) {
        OutputFolder folder(workspace, platform);
        const RecordTable& table = workspace.state().table(platform);
        Record record;
        for (const auto name : table.names()) {
            table.find(name, record);
            if (!selection.includes(name, record.source.name)) continue;
            folder.release(record.products, [](const Product&) { return true; });
            workspace.state().erase(platform, name);
        }
        std::ranges::move(folder.removed(), std::back_inserter(removed));
    }
    workspace.journal().settle();
    return removed;
}

} // namespace smelt::engine
