#include "dialects/dagor/project/folder.hpp"

#include "base/paths.hpp"
#include "base/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

namespace smelt::dagor {
namespace {

constexpr std::string_view tag_prefix = "tag:";

/// Dagor searches a name, where a PatternSet matches all of it. Group 1 is then what the search found.
void add_search(PatternSet& patterns, const blk::Parameter& regex) try {
    PatternSet().add(regex.text());
    patterns.add(".*?(" + regex.text() + ").*");
} catch (const Error& error) {
    throw error.at(regex.place);
}

std::string expand(std::string text, std::span<const std::string> captures) {
    for (std::size_t at = 0; (at = text.find("$&", at)) != text.npos;) text[++at] = '0';
    return expand_captures(text, captures);
}

/// Calls `visit` with each text that takes captures, and returns whether there was one.
bool for_each_template(blk::Block& block, const auto& visit) {
    if (!block.flag("replaceContentStrings", true)) return false;
    bool found = false;
    for (blk::Parameter& parameter : block.parameters) {
        auto* text = std::get_if<std::string>(&parameter.value);
        if (!text || text->find('$') == text->npos) continue;
        visit(*text);
        found = true;
    }
    for (blk::Block& inner : block.blocks) found |= for_each_template(inner, visit);
    return found;
}

} // namespace

void merge(blk::Block& below, const blk::Block& above) {
    std::set<std::string_view> replaced;
    for (const blk::Parameter& parameter : above.parameters) replaced.insert(parameter.name);
    std::erase_if(below.parameters, [&](const blk::Parameter& one) { return replaced.contains(one.name); });
    std::ranges::copy(above.parameters, std::back_inserter(below.parameters));

    std::multimap<std::string, std::size_t> unmerged;
    for (std::size_t i = 0; i < below.blocks.size(); ++i) unmerged.emplace(below.blocks[i].name, i);
    for (const blk::Block& block : above.blocks) {
        const auto twin = unmerged.lower_bound(block.name);
        if (twin == unmerged.end() || twin->first != block.name) {
            below.blocks.push_back(block);
        } else {
            merge(below.blocks[twin->second], block);
            unmerged.erase(twin);
        }
    }
}

Rule::Rule(const blk::Block& block)
    : place(block.place), class_name(block.text("className")), stops(block.flag("stopProcessing", true)),
      reads_source(block.flag("addSrcFileAsBlk", false)), yields_to_older(block.flag("ignoreDupAsset", false)),
      replaces_older(block.flag("overrideDupAsset", false)), name_(block.text("name", "$1")),
      needs_tag_(block.flag("onlyBuildTagged", false)) {
    const blk::Parameter* find = block.find("find");
    if (!find) throw Error(place, "this rule has no `find`");
    add_search(patterns_, *find);
    for (const blk::Parameter& parameter : block.parameters) {
        if (parameter.name == "exclude") add_search(patterns_, parameter);
    }
    try {
        patterns_.seal();
    } catch (const Error& error) {
        throw error.at(place);
    }

    blk::Block contents = block.block("contents");
    has_captures_ = block.flag("replaceContentStrings", true) && for_each_template(contents, [](auto&) {});
    for (const blk::Block& inner : contents.blocks) {
        if (!inner.name.starts_with(tag_prefix)) continue;
        tags_.push_back(inner);
        tags_.back().name = fold_case(inner.name.substr(tag_prefix.size()));
    }
    std::erase_if(contents.blocks, [](const blk::Block& inner) { return inner.name.starts_with(tag_prefix); });
    contents_ = std::make_shared<const blk::Block>(std::move(contents));
}

std::optional<Rule::Match> Rule::match(const std::string& path) const {
    std::vector<int> found;
    patterns_.match(file_name_of(path), found);
    if (found != std::vector{0}) return std::nullopt;

    std::vector<const blk::Block*> tags;
    for (const blk::Block& tag : tags_) {
        if (('/' + fold_case(path)).find('/' + tag.name + '/') != path.npos) tags.push_back(&tag);
    }
    if (needs_tag_ && tags.empty()) return std::nullopt;

    const std::vector<std::string> groups = patterns_.captures(0, file_name_of(path));
    const auto captures = std::span(groups).subspan(1);
    if (tags.empty() && !has_captures_) return Match{expand(name_, captures), contents_};

    blk::Block parameters = *contents_;
    for (const blk::Block* tag : tags) merge(parameters, *tag);
    if (has_captures_) for_each_template(parameters, [&](std::string& text) { text = expand(text, captures); });
    return Match{expand(name_, captures), std::make_shared<const blk::Block>(std::move(parameters))};
}

void Folder::apply(const blk::Block& file) {
    exporting = file.block("export");
    scans_assets = file.flag("scan_assets", true);
    scans_folders = file.flag("scan_folders", true);
    inherits_rules = file.flag("inherit_rules", true);
    is_exported = file.flag("exported", exporting.flag("exported", true));
    for (const blk::Block& block : file.blocks) {
        if (block.name == "virtual_res_blk") rules.emplace_back(block);
    }
}

} // namespace smelt::dagor
