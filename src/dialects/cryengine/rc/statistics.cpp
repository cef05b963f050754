#include "dialects/cryengine/rc/statistics.hpp"

#include "base/paths.hpp"
#include "base/text.hpp"
#include "dialects/cryengine/models/dump.hpp"
#include "os/files.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <set>

namespace smelt::cryengine::rc {
namespace {

using Lines = std::vector<std::string>;
using Users = std::map<std::string, std::set<std::string>>;

std::uint64_t kilobytes(std::uint64_t bytes) {
    return (bytes + 1023) / 1024;
}

/// So that a spreadsheet takes it as one cell of text, not as a formula.
std::string cell(std::string_view text) {
    std::string safe(text.find_first_of("=+-@\"") == 0 ? "'" : "");
    for (const char c : text) safe += static_cast<unsigned char>(c) < ' ' ? ' ' : c;
    return safe;
}

Lines list_sizes(const Session& session) {
    std::multimap<std::uint64_t, std::string> rows;
    for (const Outcome& outcome : session.outcomes) {
        for (const std::string& path : outcome.products) {
            const std::uint64_t size = os::stamp_of(path).value_or(os::FileStamp{}).size;
            std::string details(9, '\t');
            if (const auto& facts = outcome.texture; facts && &path == &outcome.products.front()) {
                details = fmt::format("{}\t{}\t{}\t{:d}\t{}\t{}\t{}\t{}\t{}\t", cell(facts->preset), facts->width,
                                      facts->height, facts->alpha, facts->mips, kilobytes(facts->memory), facts->format,
                                      facts->reduce, kilobytes(facts->attached_memory));
            }
            rows.emplace(size, fmt::format("{}\t{}\t{}{}", kilobytes(size), cell(file_name_of(path)), details,
                                           cell(folder_of(path))));
        }
    }
    const Lines titles{"DestFileSizeInKB",
                       "DestFileName",
                       "Preset",
                       "Width",
                       "Height",
                       "Alpha",
                       "Mips",
                       "MemInKB(in Memory)",
                       "Format",
                       "Reduce",
                       "AttachedMemInKB(e.g. Alpha of 3dC)",
                       "DestFilePath"};
    Lines dashes;
    for (const std::string& title : titles) dashes.emplace_back(title.size(), '-');
    Lines lines{join(titles, "\t"), join(dashes, "\t")};
    for (const auto& row : rows) lines.push_back(row.second);
    return lines;
}

Lines list_presets(const Session& session) {
    std::map<std::string, std::set<std::string>> rows;
    for (const Outcome& outcome : session.outcomes) {
        if (!outcome.texture || outcome.products.empty()) continue;
        const TextureFacts& facts = *outcome.texture;
        const std::uint64_t before = std::max<std::uint64_t>(facts.unreduced_memory, 1);
        rows[facts.preset].insert(fmt::format("  {:3}% '{}' {} KB -> {} KB", (200 * facts.memory / before + 1) / 2,
                                              outcome.products.front(), kilobytes(before), kilobytes(facts.memory)));
    }
    Lines lines;
    for (const auto& [preset, group] : rows) {
        lines.push_back(fmt::format("PRESET {}:", preset));
        lines.insert(lines.end(), group.begin(), group.end());
        lines.emplace_back();
    }
    return lines;
}

Lines list_users(const Users& users) {
    Lines lines;
    for (const auto& [used, sources] : users) {
        lines.push_back(used);
        for (const std::string& source : sources) lines.push_back(fmt::format("    used by: '{}'", source));
    }
    lines.emplace_back();
    for (const auto& entry : users) lines.push_back(entry.first);
    return lines;
}

void note_references(const std::string& product, const std::string& source, Users& files, Users& materials) try {
    const std::string extension = fold_case(extension_of(product));
    if (extension == ".mtl") {
        for (const std::string& texture : read_material_facts(os::read_file(product)).textures)
            files['\'' + texture + '\''].insert(source);
    } else if (extension == ".cgf" || extension == ".cga" || extension == ".chr" || extension == ".skin") {
        const auto name =
            describe_chunk_file(os::read_file(product)).value().value("material_file", nlohmann::ordered_json());
        if (name.is_string() && !name.get<std::string>().empty())
            materials[fmt::format("scriptmaterial='' materialname='{}'", name.get<std::string>())].insert(source);
    }
} catch (const std::exception&) {
    return; // A file that was only copied may be anything.
}

} // namespace

void write_statistics(const Session& session, const std::string& prefix) {
    Users files, materials;
    for (const Outcome& outcome : session.outcomes) {
        for (const std::string& input : outcome.inputs) files['\'' + input + '\''].insert(outcome.source);
        for (const std::string& product : outcome.products) note_references(product, outcome.source, files, materials);
    }
    const auto write = [&](const char* name, const Lines& lines) {
        os::write_file(prefix + name, as_bytes(join(lines, "\r\n") + "\r\n"));
    };
    write("rc_stats_filesizes_xls.log", list_sizes(session));
    write("rc_stats_presetusage.log", list_presets(session));
    write("rc_stats_filedependencies.log", list_users(files));
    write("rc_stats_materialdependencies.log", list_users(materials));
}

} // namespace smelt::cryengine::rc
