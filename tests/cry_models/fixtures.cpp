#include "cry_models/fixtures.hpp"

#include "base/paths.hpp"
#include "base/text.hpp"
#include "dialects/cryengine/models/compilers.hpp"
#include "engine/context.hpp"
#include "engine/questions.hpp"
#include "support/seeds.hpp"

#include <fmt/format.h>

namespace smelt::test::cry {
namespace {

Products run(const engine::Compiler& compiler, const std::string& name, const File& source, const Settings& settings,
             const Files& files) {
    const engine::Supplier supplier = [&](const engine::Request& request) -> std::optional<Bytes> {
        if (request.kind == engine::Request::Kind::OwnName) return to_bytes(name);
        if (request.kind == engine::Request::Kind::Question) {
            const bool wants_path = engine::split_question(request.name).first == engine::topic::source_path;
            return engine::write_answer([&] { return wants_path ? name : std::string(extension_of(name)); });
        }
        const auto found = files.find(fold_case(request.name));
        return found == files.end() ? std::nullopt : std::optional(found->second);
    };
    const engine::Action action{compiler.type, complete_settings(compiler.options, settings)};
    const engine::Outcome outcome = engine::Context::run(compiler.compile, action, {source}, supplier);
    Products products;
    for (const auto& product : outcome.result.products)
        products.files[product.name.resolve(file_name_of(name))] = outcome.blobs.at(product.digest);
    for (const auto& [product, file] : products.files) keep_seed(extension_of(product).substr(1), file);
    for (const auto& [path, file] : files) keep_seed(extension_of(path).substr(1), file);
    for (const Diagnostic& warning : outcome.result.warnings) products.warnings.push_back(warning.message);
    return products;
}

} // namespace

std::vector<std::string> Products::names() const {
    std::vector<std::string> all;
    all.reserve(files.size());
    for (const auto& [name, file] : files) all.push_back(name);
    return all;
}

File bytes(std::string_view text) {
    return to_bytes(text);
}

std::string text(const File& file) {
    return {file.begin(), file.end()};
}

std::string failure_of(const std::function<void()>& action) {
    try {
        action();
        return "";
    } catch (const Error& error) {
        return to_string(error.diagnostic().place) + ": " + error.what();
    }
}

Products compile_model(const std::string& name, const File& source, const Settings& settings) {
    return run(cryengine::model_compiler(), name, source, settings, {});
}

Products compile_clip(const File& source, const Files& files, bool big_endian) {
    const Settings settings{
        {{"big_endian", big_endian}, {"source_root", std::string("../..")}, {"config_folder", std::string("..")}}};
    return run(cryengine::animation_compiler(), "Animations/hero/walk.i_caf", source, settings, files);
}

File collada(const std::string& libraries, const std::string& nodes) {
    return bytes(fmt::format(R"(<COLLADA version="1.4.1"><asset><unit meter="1"/><up_axis>Z_UP</up_axis></asset>{}
        <library_visual_scenes><visual_scene id="scene">{}</visual_scene></library_visual_scenes>
        <scene><instance_visual_scene url="#scene"/></scene></COLLADA>)",
                             libraries, nodes));
}

const std::string square = R"(<library_geometries><geometry id="square"><mesh>
    <source id="p"><float_array id="pa" count="12">0 0 0 1 0 0 1 1 0 0 1 0</float_array>
      <technique_common><accessor source="#pa" count="4" stride="3"/></technique_common></source>
    <source id="uv"><float_array id="uva" count="8">0 0 1 0 1 1 0 1</float_array>
      <technique_common><accessor source="#uva" count="4" stride="2"/></technique_common></source>
    <vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
    <triangles count="2" material="surface"><input semantic="VERTEX" source="#v" offset="0"/>
      <input semantic="TEXCOORD" source="#uv" offset="0"/><p>0 1 2 0 2 3</p></triangles>
    </mesh></geometry></library_geometries>)";

std::string skeleton_nodes(const std::string& more) {
    const auto joint = [](const char* name, int height, const std::string& children) {
        return fmt::format(R"(<node id="{0}" sid="{0}" type="JOINT"><translate sid="t">0 0 {1}</translate>
            <rotate sid="z">0 0 1 0</rotate><scale sid="s">1 1 1</scale>{2}</node>)",
                           name, height, children);
    };
    return joint("root", 0, joint("hip", 1, joint("knee", 1, joint("foot", 1, "")) + joint("tail", 1, "")) + more);
}

std::string channel(const std::string& target, const Numbers& frames, const Numbers& values) {
    Numbers times = frames;
    for (double& time : times) time /= 30;
    std::string id = target;
    std::erase_if(id, [](char c) { return c == '/' || c == '.'; });
    const auto source = [&](const char* suffix, const Numbers& numbers) {
        return fmt::format(R"(<source id="{0}{1}"><float_array id="{0}{1}a" count="{2}">{3}</float_array>
            <technique_common><accessor source="#{0}{1}a" count="{2}"/></technique_common></source>)",
                           id, suffix, numbers.size(), fmt::join(numbers, " "));
    };
    return fmt::format(R"(<library_animations><animation id="{0}">{1}{2}<sampler id="{0}s">
        <input semantic="INPUT" source="#{0}in"/><input semantic="OUTPUT" source="#{0}out"/></sampler>
        <channel source="#{0}s" target="{3}"/></animation></library_animations>)",
                       id, source("in", times), source("out", values), target);
}

Files project(const File& skeleton, const std::string& compression, const std::string& build) {
    return {
        {"walk.animsettings", bytes(fmt::format(R"({{"build": {{{} "skeletonAlias": "hero", "compression": {{{}}}}}}})",
                                                build, compression))},
        {"../skeletonlist.xml", bytes(R"(<SkeletonList><Skeleton name="hero" file="chars/hero.chr"/></SkeletonList>)")},
        {"../../chars/hero.chr", skeleton}};
}

} // namespace smelt::test::cry
