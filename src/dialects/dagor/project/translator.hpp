#pragma once

#include "dialects/dagor/project/finder.hpp"
#include "engine/catalog.hpp"

namespace smelt::script {
class Script;
}

namespace smelt::dagor {

/// Turns descriptions into the engine's assets. Any thread may call it.
class Translator {
public:
    Translator(const Application& application, engine::Compilers compilers, std::vector<Platform> platforms,
               const script::Script* script);

    /// Named as the description is. One with a mistake has a `problem`. `files` takes the warnings.
    engine::Asset translate(const Description& asset, BlkFiles& files) const;

    /// The asset "NAME.CLASS.blk", which is its resolved parameters.
    engine::Asset blk_of(const Description& asset) const;

    /// That of a texture, a model or a skeleton; otherwise null.
    const engine::Compiler* built_in_for(const Description& asset) const;

    bool is_exported(const Description& asset, std::size_t platform) const;

    /// The project's `defMaxTexSz`, if it has one and this is a texture.
    const blk::Parameter* size_limit_for(const Description& asset) const;

    const std::vector<Platform> platforms;

private:
    void use_built_in(const Description& asset, const engine::Compiler& compiler, engine::Asset& made,
                      BlkFiles& files) const;
    void use_other(const Description& asset, engine::Asset& made, BlkFiles& files) const;
    std::vector<Settings> settings_for(const Description& asset, const engine::Compiler& compiler) const;
    void adjust_texture(const Description& asset, const Platform& platform, Settings& settings) const;

    /// The settings are for each platform, or absent.
    engine::Recipes recipes_for(const Description& asset, const engine::Compiler& compiler,
                                std::vector<Settings> settings = {}) const;
    const engine::Compiler& shown_as(const char* type, const std::string& name) const;

    const Application& application_;
    engine::Compilers compilers_;
    const script::Script* script_;

    mutable std::mutex mutex_;
    mutable std::map<std::pair<std::string, std::string>, engine::Compiler> renamed_;
    /// Of the textures that share a rule's contents, by those and by whether their folder is exported.
    mutable std::map<std::pair<Parameters, bool>, engine::Recipes> shared_;
};

/// The file of a `lod` that has no `fname`.
std::string usual_level_file(const Description& asset, std::size_t level);

/// What rewrites each `fname` and `skel_file` in a model's or a skeleton's settings.
void change_file_names(Settings& settings, const std::function<std::string(const std::string&)>& change);

} // namespace smelt::dagor
