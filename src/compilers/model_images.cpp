#include "compilers/model_images.hpp"

#include "base/paths.hpp"
#include "base/text.hpp"
#include "compilers/model_options.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace smelt::compilers {
namespace {

std::string with_prefix(std::string_view path, const std::string& prefix) {
    return join_path(folder_of(path), prefix + std::string(file_name_of(path)));
}

} // namespace

bool is_absolute_anywhere(std::string_view path) {
    return path.starts_with('/') || path.starts_with('\\') || path.find(':') != path.npos;
}

std::vector<std::string> places_beside_model(const model::Image& image, const std::string& prefix) {
    std::vector<std::string> places;
    const auto add = [&](const std::string& path) {
        const std::string place = with_prefix(path, prefix);
        if (std::ranges::count(places, place) == 0) places.push_back(place);
    };
    for (const std::string& path : image.paths) {
        if (!is_absolute_anywhere(path)) add(path);
    }
    for (const std::string& path : image.paths) {
        const std::string file(file_name_of(path));
        add(file);
        // Such as "textures" or "hero.fbm", which artists send along with the model.
        const std::string_view folder = file_name_of(folder_of(path));
        if (!is_absolute_anywhere(folder) && folder != "..") add(join_path(folder, file));
    }
    return places;
}

FoundImage find_image(engine::Context& context, const model::Image& image, ByteView embedded,
                      const std::string& preset) {
    std::vector<std::string> names{image.name};
    for (const std::string& path : image.paths) names.emplace_back(file_name_of(path));
    if (const std::string file = replacement_for(context.settings().tables("texture"), names); !file.empty()) {
        return {find_reference(context, {"texture", preset, file})};
    }
    if (!embedded.empty()) return {.bytes = embedded};

    const std::string& prefix = context.settings().text("texture_prefix");
    const std::vector<std::string> places = places_beside_model(image, prefix);
    for (const std::string& place : places) {
        if (auto asset = look_for(context, {"texture", preset, "./" + place})) return {std::move(asset)};
        if (const auto bytes = context.read(place)) return {.bytes = bytes};
    }
    if (image.paths.empty()) {
        context.warn(fmt::format("the image '{}' has neither pixels nor a file", image.name));
        return {};
    }
    const std::string file = prefix + std::string(file_name_of(image.paths.front()));
    std::string outcome = fmt::format("for '{}' anywhere in the project", file);
    try {
        if (auto asset = look_for(context, {"texture", preset, "**/" + file})) return {std::move(asset)};
    } catch (const Error& error) {
        outcome += fmt::format(", but {}", error.what());
    }
    if (!wants_part(context.settings(), "texture")) return {};
    context.warn(fmt::format("the texture '{}' is missing; Smelt looked for '{}' from the model's folder, and {}",
                             image.paths.front(), join(places, "', '"), outcome));
    return {};
}

std::string replacement_for(std::span<const Settings> entries, std::span<const std::string> names) {
    for (const Settings& entry : entries) {
        const auto is_it = [&](const std::string& name) { return fold_case(name) == fold_case(entry.text("name")); };
        if (std::ranges::any_of(names, is_it)) return entry.text("file");
    }
    return {};
}

} // namespace smelt::compilers
