#include "model/exchange/obj_file.hpp"

#include "base/text.hpp"
#include "model/exchange/scanner.hpp"
#include "model/exchange/shading.hpp"

#include <fmt/core.h>

#include <cmath>
#include <set>

namespace smelt::model::exchange::obj {
namespace {

constexpr std::array<std::string_view, corner_width> attribute_names{"vertex", "texture coordinate", "normal"};
constexpr std::size_t most_warnings = 8;
/// Marks a vertex that has no colour, in a file where others do.
constexpr Vec4 uncolored{0, 0, 0, 0};

Error out_of_range(std::size_t attribute, std::int64_t index, std::size_t count) {
    return Error(fmt::format("a {} index is out of range: {}, with {} to choose from", attribute_names[attribute],
                             index, count));
}

/// Most programs write colours from 0 to 1, and some scanners write bytes.
void finish_colors(std::vector<Vec4>& colors) {
    bool exceeds_one = false, is_whole = true;
    for (const Vec4& color : colors) {
        for (const float value : color) {
            exceeds_one |= value > 1;
            is_whole &= value == std::floor(value);
        }
    }
    const float full = exceeds_one && is_whole ? 255 : 1;
    for (Vec4& color : colors) {
        color = color == uncolored ? Vec4{1, 1, 1, 1}
                                   : linear_from_srgb({color[0] / full, color[1] / full, color[2] / full, 1});
    }
}

class Parser {
public:
    Parser(std::string_view text, Scene& scene, const ImportHost& host)
        : whole_(text), text_(text, {.comments = true, .continuations = true}), scene_(scene), host_(host) {}

    File run() {
        text_.with_line([&] {
            for (std::string_view word = text_.any_word(); !word.empty(); word = text_.any_word()) {
                read_statement(word);
                text_.skip_line();
            }
        });
        for (std::size_t attribute = 0; attribute < corner_width; ++attribute) {
            const auto [index, offset] = highest_[attribute];
            if (static_cast<std::size_t>(index) > count(attribute))
                throw out_of_range(attribute, index, count(attribute)).at({.line = line_at(whole_, offset)});
        }
        if (!file_.colors.empty()) file_.colors.resize(file_.positions.size(), uncolored);
        finish_colors(file_.colors);
        return std::move(file_);
    }

private:
    void read_statement(std::string_view keyword) {
        if (is_keyword(keyword, "v")) {
            read_vertex();
        } else if (is_keyword(keyword, "vt")) {
            file_.uvs.push_back({text_.number(), 1 - (text_.peek().empty() ? 0 : text_.number())});
        } else if (is_keyword(keyword, "vn")) {
            file_.normals.push_back({text_.number(), text_.number(), text_.number()});
        } else if (is_keyword(keyword, "f")) {
            read_face();
        } else if (is_keyword(keyword, "s")) {
            read_smoothing();
        } else if (is_keyword(keyword, "o")) {
            object_ = add_node(scene_, {.name = text_.rest_of_line()});
            group_.clear();
            part_ = none;
        } else if (is_keyword(keyword, "g")) {
            group_ = text_.rest_of_line();
            part_ = none;
        } else if (is_keyword(keyword, "usemtl")) {
            material_ = text_.rest_of_line();
            part_ = none;
        } else if (is_keyword(keyword, "mtllib")) {
            const std::string line = text_.rest_of_line();
            if (seen_libraries_.insert(line).second && !line.empty()) file_.libraries.push_back(line);
        } else {
            skip_statement(keyword);
        }
    }

    void skip_statement(std::string_view keyword) {
        if (skipped_.size() < most_warnings && skipped_.insert(fold_case(keyword)).second)
            host_.warn(fmt::format("{} statements are left out, the first on line {}", quote(keyword), text_.line()));
        text_.rest_of_line();
    }

    /// After the position there may be a weight, which only curves use, or a colour.
    void read_vertex() {
        file_.positions.push_back({text_.number(), text_.number(), text_.number()});
        const std::string_view red = text_.word(), green = text_.word();
        if (green.empty()) return;
        file_.colors.resize(file_.positions.size(), uncolored);
        file_.colors.back() = {static_cast<float>(to_number(red)), static_cast<float>(to_number(green)), text_.number(),
                               1};
    }

    void read_smoothing() {
        const std::string name = fold_case(text_.word());
        const auto next = static_cast<std::uint32_t>(smoothing_groups_.size() + 1);
        smoothing_ = name == "off" || name == "0" ? 0 : smoothing_groups_.try_emplace(name, next).first->second;
        file_.has_smoothing = true;
    }

    std::size_t count(std::size_t attribute) const {
        return std::array{file_.positions.size(), file_.uvs.size(), file_.normals.size()}[attribute];
    }

    /// A positive index may name what comes later in the file, so only the highest is checked, at the end.
    std::uint32_t resolve(std::size_t attribute, std::string_view word) {
        if (word.empty() && attribute != Position) return absent;
        const std::int64_t index = to_integer(word);
        const auto known = static_cast<std::int64_t>(count(attribute));
        if (index == 0 || index < -known) throw out_of_range(attribute, index, known);
        if (index > highest_[attribute].index) highest_[attribute] = {index, text_.offset()};
        return static_cast<std::uint32_t>(index < 0 ? known + index : index - 1);
    }

    void read_face() {
        Part& part = current_part();
        const std::size_t first = part.corners.size();
        for (std::string_view word = text_.word(); !word.empty(); word = text_.word()) {
            for (std::size_t attribute = 0; attribute < corner_width; ++attribute) {
                const std::size_t end = attribute == Normal ? word.size() : std::min(word.find('/'), word.size());
                part.corners.push_back(resolve(attribute, word.substr(0, end)));
                word.remove_prefix(std::min(end + 1, word.size()));
                if ((part.corners.back() == absent) != (part.corners[first + attribute] == absent))
                    throw Error(fmt::format("only some corners of a face have a {}", attribute_names[attribute]));
            }
        }
        const std::size_t size = (part.corners.size() - first) / corner_width;
        if (size < 3) throw Error("a face has fewer than three corners", "the file may be truncated");
        part.sizes.push_back(size);
        part.smoothing.push_back(smoothing_);
    }

    /// A group gets its node with its first face, since some programs open a group just to list vertices.
    int current_node() {
        if (object_ != none && (group_.empty() || group_ == scene_.nodes[object_].name)) return object_;
        const auto [entry, is_new] = groups_.try_emplace({object_, group_});
        if (is_new) entry->second = add_node(scene_, {.name = group_, .parent = object_});
        return entry->second;
    }

    int current_material() {
        if (material_.empty() || material_ == "(null)") return none; // As Blender writes it.
        const auto [entry, is_new] = materials_.try_emplace(material_, static_cast<int>(file_.materials.size()));
        if (is_new) file_.materials.push_back(material_);
        return entry->second;
    }

    Part& current_part() {
        if (part_ == none) {
            const int node = current_node(), material = current_material();
            const auto [entry, is_new] = parts_.try_emplace({node, material}, static_cast<int>(file_.parts.size()));
            if (is_new) file_.parts.push_back({node, material});
            part_ = entry->second;
        }
        return file_.parts[part_];
    }

    struct Use {
        std::int64_t index = 0;
        std::size_t offset = 0;
    };

    std::string_view whole_;
    Scanner text_;
    Scene& scene_;
    const ImportHost& host_;
    File file_;
    std::array<Use, corner_width> highest_;

    int object_ = none;
    std::string group_;
    std::string material_;
    std::uint32_t smoothing_ = 0;
    int part_ = none;

    std::map<std::pair<int, std::string>, int> groups_;
    std::map<std::string, int> materials_;
    std::map<std::pair<int, int>, int> parts_;
    std::map<std::string, std::uint32_t> smoothing_groups_;
    std::set<std::string> seen_libraries_;
    std::set<std::string> skipped_;
};

} // namespace

File parse(std::string_view text, Scene& scene, const ImportHost& host) {
    return Parser(text, scene, host).run();
}

} // namespace smelt::model::exchange::obj
