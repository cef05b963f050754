#include "dialects/source/models/qc.hpp"

#include "base/paths.hpp"
#include "base/text.hpp"
#include "dialects/source/models/qc_script.hpp"
#include "dialects/source/text/words.hpp"
#include "os/files.hpp"
#include "os/folders.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

namespace smelt::source {
namespace {

constexpr std::array<std::string_view, 9> mesh_extensions{".vrm", ".smd", ".sma", ".phys", ".vta",
                                                          ".obj", ".dmx", ".fbx", ".xml"};

bool has_mesh_extension(std::string_view path) {
    return std::ranges::count(mesh_extensions, fold_case(extension_of(path))) > 0;
}

/// In a `$sequence`, any word that is no option names an animation. Returns how many words other than numbers follow
/// an option; nothing if it is none.
std::optional<int> names_after(std::string_view option) {
    constexpr std::array<std::string_view, 4> by_count{
        "{ } loop startloop fudgeloop snap delta predelta post worldspace autoplay realtime hidden fps frame frames "
        "numframes fadein fadeout blendwidth exitphase origin rotate rotateto angles scale reverse noanimation "
        "noautoik autoik noanimblock noanimblockstall motionrollback walkframe fixuploop compress derivative "
        "lineardelta splinedelta noforceloop xfade spline noblend local x y z xr yr zr lx ly lz lxr lyr lzr lm lq",
        "activity activitymodifier blend blendref blendcomp blendcenter blendlayer addlayer node posecycle iklock "
        "poseparameter subtract presubtract weightlist cmdlist align alignto match matchblend worldspaceblend "
        "worldspaceblendloop counterrotate",
        "transition rtransition alignbone alignboneto localhierarchy", "calcblend"};
    const auto found = std::ranges::find_if(by_count, [&](std::string_view words) { return is_among(option, words); });
    return found == by_count.end() ? std::nullopt : std::optional(static_cast<int>(found - by_count.begin()));
}

class Parser {
public:
    Parser(const QcText& root, const QcReader& reader)
        : reader_(reader), script_(root, [this](const QcWord& name) { return include(name); }) {}

    Qc run() {
        while (const auto word = script_.next()) word->is_command() ? read_command(*word) : read_option(*word);
        return std::move(qc_);
    }

private:
    QcWord argument_of(const QcWord& word) {
        auto argument = script_.next();
        if (!argument || argument->starts_line) throw Error(word.place, fmt::format("{} lacks an argument", word.text));
        return std::move(*argument);
    }

    QcWord second_argument_of(const QcWord& word) {
        argument_of(word);
        return argument_of(word);
    }

    void read_command(const QcWord& word) {
        command_ = fold_case(word.text);
        if (command_ == "$modelname") {
            set_model(argument_of(word));
        } else if (command_ == "$body" || command_ == "$model") {
            add_mesh(second_argument_of(word));
        } else if (command_ == "$collisionmodel" || command_ == "$collisionjoints") {
            add_mesh(argument_of(word));
        } else if (command_ == "$proceduralbones") {
            add_input(argument_of(word), std::array<std::string_view, 1>{".vrd"});
        } else if (command_ == "$animation" || command_ == "$declareanimation") {
            animations_.insert(fold_case(argument_of(word).text));
            if (command_ == "$animation") add_mesh(argument_of(word));
        } else if (command_ == "$sequence") {
            argument_of(word);
            has_animation_ = false;
        } else if (command_ == "$cd") {
            folders_ = {path_of(argument_of(word))};
        } else if (command_ == "$pushd") {
            push_folder(argument_of(word));
        } else if (command_ == "$popd") {
            if (folders_.size() > 1) folders_.pop_back();
        } else if (command_ == "$addsearchdir") {
            search_folders_.insert(path_of(argument_of(word)));
        } else if (command_ == "$includemodel") {
            qc_.included_models.push_back(normal_path(argument_of(word).text));
        } else if (command_ == "$keyvalues" || command_ == "$collisiontext") {
            skip_block();
        }
    }

    void read_option(const QcWord& word) {
        const std::string option = fold_case(word.text);
        if (command_ == "$sequence") {
            read_sequence_option(word, option);
        } else if (command_ == "$cdmaterials") {
            qc_.material_folders.emplace_back(trim(normal_path(word.text), "/"));
        } else if ((command_ == "$bodygroup" && option == "studio") ||
                   (command_ == "$model" && is_among(option, "flexfile vcafile"))) {
            // Decompilers break the line here.
            if (const auto file = script_.next()) add_mesh(*file);
        } else if ((command_ == "$model" && is_among(option, "eyelid dmxeyelid")) ||
                   (is_among(command_, "$lod $shadowlod") && option == "replacemodel")) {
            add_mesh(second_argument_of(word));
        }
    }

    void read_sequence_option(const QcWord& word, const std::string& option) {
        const auto skip_on_line = [&](int most) {
            for (const QcWord* ahead = nullptr; most > 0 && (ahead = script_.peek()); --most) {
                if (ahead->starts_line || ahead->text == "}") return;
                script_.next();
            }
        };
        const bool is_number = option.find_first_not_of("0123456789.+-") == option.npos;
        // The first animation may well be called "loop".
        const bool may_be_first = !has_animation_ && word.is_quoted;
        if (option == "keyvalues") {
            skip_block();
        } else if (is_among(option, "event ikrule ikfixup walkalign walkalignto counterrotateto")) {
            skip_on_line(INT32_MAX);
        } else if (const auto count = names_after(option); count && !may_be_first) {
            skip_on_line(*count);
        } else if (may_be_first || has_mesh_extension(option) || !(is_number || option.starts_with("act_"))) {
            if (!animations_.contains(option)) add_mesh(word);
            has_animation_ = true;
        }
    }

    void skip_block() {
        int depth = 0;
        while (const auto word = script_.next()) {
            if (!word->is_quoted) depth += word->text == "{" ? 1 : word->text == "}" ? -1 : 0;
            if (depth <= 0) return;
        }
    }

    void set_model(const QcWord& name) {
        const std::string path = normal_path(trim(name.text, "/\\"));
        if (!stays_inside(path) || path.find(':') != path.npos) {
            throw Error(name.place, fmt::format("the $modelname '{}' leads outside the game's models/", name.text));
        }
        qc_.model = std::string(without_extension(path)) + ".mdl";
    }

    void push_folder(const QcWord& name) {
        if (folders_.size() == max_qc_depth) {
            throw Error(name.place, fmt::format("$pushd nests more than {} deep", max_qc_depth));
        }
        folders_.push_back(normal_path(join_path(folders_.back(), path_of(name))));
    }

    /// Wine's drive Z: is the root of the file system. Where the others lead, only Wine knows.
    std::string path_of(const QcWord& word) {
        if (word.text.size() < 2 || word.text[1] != ':') return normal_path(word.text);
        if (word.text[0] != 'Z' && word.text[0] != 'z') {
            qc_.warnings.push_back(
                {Severity::Warning, word.place,
                 fmt::format("changes to '{}' go unnoticed, as it is on a Windows drive", word.text)});
        }
        return normal_path(word.text.substr(2));
    }

    void add_mesh(const QcWord& name) {
        if (fold_case(name.text) != "blank") add_input(name, mesh_extensions);
    }

    void add_input(const QcWord& name, std::span<const std::string_view> extensions) {
        const std::string given = path_of(name);
        QcInput input{normal_path(join_path(folders_.back(), given)), name.place};
        if (given.empty() || !named_.insert(fold_case(input.path)).second) return;

        const std::string own_extension = fold_case(extension_of(given));
        const auto add_candidates = [&](const std::string& path) {
            if (!own_extension.empty()) input.candidates.push_back(path);
            if (std::ranges::count(extensions, own_extension) > 0) return;
            for (const std::string_view extension : extensions)
                input.candidates.push_back(path + std::string(extension));
        };
        add_candidates(input.path);
        for (const std::string& folder : search_folders_) add_candidates(normal_path(join_path(folder, given)));
        paths_ += input.candidates.size();
        if (paths_ > max_qc_paths) throw Error(name.place, fmt::format("more than {} files are named", max_qc_paths));
        qc_.inputs.push_back(std::move(input));
    }

    /// Valve's studiomdl looks only beside the QC file. Other compilers also look in these further places.
    QcText include(const QcWord& name) {
        const std::string given = path_of(name);
        for (const std::string_view folder : {std::string_view(), {folders_.back()}, folder_of(name.place.file)}) {
            const std::string path = normal_path(join_path(folder, given));
            const auto bytes = given.empty() ? std::nullopt : reader_(path);
            if (!bytes) continue;
            if (named_.insert(fold_case(path)).second) qc_.includes.push_back(path);
            return {path, as_text(*bytes)};
        }
        throw Error(name.place, fmt::format("there is no '{}' to include", name.text));
    }

    const QcReader& reader_;
    QcScript script_;
    Qc qc_;
    /// The one whose options are being read, in folded case like the names below.
    std::string command_;
    std::set<std::string> animations_;
    std::set<std::string> named_;
    /// Whether the `$sequence` being read has named one.
    bool has_animation_ = false;
    std::vector<std::string> folders_{""};
    std::set<std::string> search_folders_;
    std::size_t paths_ = 0;
};

} // namespace

Qc read_qc(ByteView text, const std::string& file_name, const QcReader& reader) {
    return Parser({file_name, as_text(text)}, reader).run();
}

Qc read_qc_file(const std::string& path) try {
    std::map<std::string, Bytes> kept;
    const auto reader = [&](const std::string& name) -> std::optional<ByteView> {
        const auto found = os::find_file("", normal_path(join_path(folder_of(path), name)));
        if (!found) return std::nullopt;
        if (!kept.contains(*found)) kept[*found] = os::read_file(*found);
        return kept[*found];
    };
    return read_qc(os::read_file(path), std::string(file_name_of(path)), reader);
} catch (const Error& error) {
    const auto& [file, line] = error.diagnostic().place;
    throw Error(Place{file.empty() ? path : normal_path(join_path(folder_of(path), file)), line}, error.what());
}

bool is_model_input(std::string_view path) {
    return has_mesh_extension(path) || is_among(fold_case(extension_of(path)), ".qci .vrd");
}

} // namespace smelt::source
