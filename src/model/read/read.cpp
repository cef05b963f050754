#include "model/read/read.hpp"

#include "base/text.hpp"
#include "model/dag/dag.hpp"
#include "model/exchange/exchange.hpp"
#include "model/fbx/fbx.hpp"
#include "model/gltf/gltf.hpp"
#include "model/validate.hpp"

#include <algorithm>

namespace smelt::model {

std::span<const Importer> importers() {
    static const std::vector<Importer> all = [] {
        std::vector<Importer> list{fbx_importer(), gltf_importer(), dag_importer()};
        std::ranges::move(exchange_importers(), std::back_inserter(list));
        return list;
    }();
    return all;
}

const Importer* find_importer(ByteView file, std::string_view extension) {
    const auto all = importers();
    const auto named = std::ranges::find_if(all, [&](const Importer& importer) {
        return std::ranges::count(importer.extensions, fold_case(extension)) > 0;
    });
    if (named != all.end() && named->recognizes(file)) return &*named;
    const auto other = std::ranges::find_if(all, [&](const Importer& importer) { return importer.recognizes(file); });
    return other != all.end() ? &*other : named != all.end() ? &*named : nullptr;
}

Scene read_model(ByteView file, std::string_view extension, const ImportHost& host) {
    if (file.empty()) throw Error("the file is empty");
    if (as_text(file).starts_with("version https://git-lfs")) {
        throw Error("this is a Git LFS pointer, not the model", "run `git lfs pull`");
    }
    const Importer* importer = find_importer(file, extension);
    if (!importer) throw Error("this is no kind of model that Smelt reads");
    Scene scene = importer->read(file, host);
    validate(scene);
    return scene;
}

} // namespace smelt::model
