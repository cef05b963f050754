#include "engine/freshness.hpp"

#include "base/paths.hpp"
#include "base/text.hpp"
#include "engine/questions.hpp"
#include "os/folders.hpp"

#include <fmt/core.h>

namespace smelt::engine {

std::optional<Digest> digest_of_file(const std::string& path, os::FileStamp& stamp) {
    constexpr std::size_t piece_size = 64 << 10;
    try {
        const os::InputFile file(path);
        stamp = file.stamp();
        Hasher hasher;
        for (std::uint64_t done = 0; done < file.size(); done += piece_size) hasher.add(file.read_at(done, piece_size));
        return hasher.finish();
    } catch (const Error&) {
        return std::nullopt;
    }
}

Digest version_digest(const Compiler& compiler) {
    return digest_of(as_bytes(compiler.version));
}

FreshnessCheck::FreshnessCheck(Workspace& workspace, Oracle& oracle, Compilers compilers, const Catalog& catalog,
                               std::size_t platform)
    : state_(workspace.state()), oracle_(oracle), compilers_(compilers), platform_(platform),
      sources_(workspace.root()), products_(workspace.platform_folder(catalog.folder(platform))) {}

Verdict FreshnessCheck::check(Record& record, const Asset& asset, const EmbedDigest& embed_digest) {
    const Recipe& recipe = (*asset.recipes)[platform_];
    const auto stale = [](std::string reason) { return Verdict{Verdict::Kind::Stale, std::move(reason)}; };
    restamped_ = false;

    if (record.recipe == Digest{}) return stale("new asset");
    if (record.recipe != recipe.digest) return stale(recipe_change(record.recipe, recipe));
    if (asset.problem) return stale("its rule can't make it");
    if (record.source.name != asset.source || record.product_name != asset.product_name) return stale("source moved");
    if (record.arguments != asset.arguments)
        return stale(recipe.compiler->internal ? "its description changed" : "its rule names other files");
    if (file_change(sources_, asset.source, record.source.digest, record.source.stamp)) return stale("source changed");
    for (Input& input : record.inputs) {
        if (auto change = input_change(input, asset, embed_digest); !change.empty()) return stale(std::move(change));
    }
    if (record.failed) return {Verdict::Kind::FailedBefore, "failed last time"};
    for (Product& product : record.products) {
        const char* change = file_change(products_, product.name, product.digest, product.stamp);
        if (change) return stale(fmt::format("product {} {}", product.name, change));
    }
    return {restamped_ ? Verdict::Kind::Restamped : Verdict::Kind::Fresh};
}

std::string FreshnessCheck::recipe_change(const Digest& past_digest, const Recipe& recipe) {
    const auto past = state_.recipe(past_digest);
    if (!past) return "settings changed";
    const Compiler& compiler = *recipe.compiler;
    if (past->type != compiler.type) return fmt::format("type changed from {} to {}", past->type, compiler.type);
    if (past->version != compiler.version) return fmt::format("{} compiler changed", compiler.type);

    std::vector<std::string> changes;
    for (const auto& [key, before] : past->settings.values) {
        const auto now = recipe.settings.values.find(key);
        if (now == recipe.settings.values.end()) {
            changes.push_back(key + " removed");
        } else if (now->second != before) {
            changes.push_back(fmt::format("{} from {} to {}", key, to_string(before), to_string(now->second)));
        }
    }
    for (const auto& now : recipe.settings.values) {
        if (!past->settings.values.contains(now.first)) changes.push_back(now.first + " added");
    }
    return "settings changed: " + join(changes, ", ");
}

/// Null if the file is as recorded.
const char* FreshnessCheck::file_change(os::StampCursor& cursor, const std::string& path,
                                        const std::optional<Digest>& digest, os::FileStamp& stamp) {
    const auto now = cursor.stamp_of(path);
    if (!now) return digest ? "is missing" : nullptr;
    if (*now == stamp) return nullptr;
    if (stamp != os::FileStamp{} && now->size != stamp.size) return "changed";

    os::FileStamp renewed;
    if (digest_of_file(join_path(cursor.root(), path), renewed) != digest) return digest ? "changed" : "appeared";
    restamped_ |= renewed != stamp;
    stamp = renewed;
    return nullptr;
}

std::string FreshnessCheck::input_change(Input& input, const Asset& asset, const EmbedDigest& embed_digest) {
    switch (input.kind) {
    case Input::Kind::Embed:
        return embed_digest(input) == input.digest ? "" : fmt::format("embedded {} changed", input.name);
    case Input::Kind::Compiler: {
        const Compiler* compiler = find_compiler(compilers_, input.name);
        return compiler && version_digest(*compiler) == input.digest ? "" : input.name + " compiler changed";
    }
    case Input::Kind::Program: {
        const Input now = oracle_.program_once(input);
        if (now.digest != input.digest) return fmt::format("program {} changed", input.name);
        restamped_ |= std::exchange(input.stamp, now.stamp) != now.stamp;
        return "";
    }
    case Input::Kind::Question: {
        if (digest_of(oracle_.answer(asset, platform_, input.name)) == input.digest) return "";
        const auto [about, subject] = split_question(input.name);
        return fmt::format("{}{}{} changed", about, subject.empty() ? "" : " ", subject);
    }
    case Input::Kind::File: break;
    }
    return read_change(input);
}

std::string FreshnessCheck::read_change(Input& input) {
    try {
        if (sources_.stamp_of(input.name) == input.stamp) return "";
        const std::string path = os::find_file(sources_.root(), input.name).value_or(input.name);
        const char* change = file_change(sources_, path, input.digest, input.stamp);
        return change ? fmt::format("{} {}", path, change) : "";
    } catch (const Error& error) {
        return error.what();
    }
}

} // namespace smelt::engine
