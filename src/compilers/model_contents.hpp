#pragma once

#include "engine/compiler.hpp"

namespace smelt::compilers {

/// The assets that a model holds or refers to.
struct ModelContents {
    struct Part {
        /// One of `model_part_kinds`.
        std::string kind;
        /// What follows the model's stem in its name: ".skeleton", "/run.anim".
        std::string suffix;

        static auto fields(auto& self, auto& visit) { return visit(self.kind, self.suffix); }
    };

    struct ImageFile {
        /// Where it may be, from the model's folder or absolute, the likeliest first.
        std::vector<std::string> places;
        /// That of the first slot to use it.
        std::string preset;

        static auto fields(auto& self, auto& visit) { return visit(self.places, self.preset); }
    };

    std::vector<Part> parts;
    std::vector<ImageFile> image_files;

    static auto fields(auto& self, auto& visit) { return visit(self.parts, self.image_files); }
};

/// An internal compiler with the model's options, whose one product is serialized ModelContents.
constexpr std::string_view model_contents_type = "model contents";

void list_model_contents(engine::Context& context);

} // namespace smelt::compilers
