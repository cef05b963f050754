#include "base/paths.hpp"
#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/json.hpp"
#include "compilers/texture_compare.hpp"
#include "os/files.hpp"
#include "os/folders.hpp"

#include <fmt/core.h>

#include <cmath>

namespace smelt::cli {

int run_compare(Invocation& invocation) {
    const Arguments& arguments = invocation.arguments;
    const std::string& picture = arguments.output;
    if (!picture.empty() && fold_case(extension_of(picture)) != ".png")
        throw Error("the difference image must be a .png");
    for (const std::string& path : arguments.paths) {
        if (!picture.empty() && os::real_path(path) == os::real_path(picture)) {
            throw Error(Place{path}, "the difference image would overwrite it", "choose another output");
        }
    }
    compilers::NamedFile a{arguments.paths[0], os::read_file(arguments.paths[0])};
    compilers::NamedFile b{arguments.paths[1], os::read_file(arguments.paths[1])};
    invocation.status_on_error = exit_failed;

    const auto comparison = compilers::compare_textures(std::move(a), std::move(b), arguments.level,
                                                        picture.empty() ? std::nullopt : std::optional(arguments.gain));
    if (!picture.empty()) os::write_file(picture, comparison.picture);

    Json json{{"psnr", Json::object()}, {"largest_difference", Json::object()}};
    std::vector<std::vector<std::string>> rows{{"channel", "PSNR", "largest difference"}};
    for (const auto& [name, psnr, largest] : comparison.channels) {
        json["psnr"][name] = psnr;
        json["largest_difference"][name] = largest;
        rows.push_back({name, std::isinf(psnr) ? "inf" : fmt::format("{:.2f} dB", psnr),
                        fmt::format("{:.4g}/255", largest * 255)});
    }
    arguments.json ? print_json(json) : print_table(rows);
    return exit_success;
}

} // namespace smelt::cli
