// Saving an asset's settings, and previewing a texture with them.

#include "agent/routes/crytif.hpp"
#include "agent/routes/draft.hpp"
#include "base/paths.hpp"
#include "compilers/texture_compare.hpp"
#include "compilers/texture_dump.hpp"
#include "edit/transaction.hpp"
#include "engine/lone_supplier.hpp"
#include "front/explain.hpp"
#include "front/pictures.hpp"

#include <fmt/core.h>

#include <cmath>

namespace smelt::agent {
namespace {

constexpr const char* previews_folder = ".smelt/previews";
constexpr std::size_t kept_previews = 4;

Json save(Hub& hub, const Json& request) {
    const auto project = hub.project();
    const Draft draft(*project, position_of(*project, request.at("name")), request);
    if (draft.is_changed) {
        edit::Transaction{.writes = {{*draft.path, to_bytes(draft.text)}}}.commit(project->config.importing.checkout);
        // A conversion that is asked for next mustn't overtake the event.
        hub.notice({{{project->absolute(*draft.path), {.structural = true}}}});
    }
    return {{"file", draft.path ? Json(*draft.path) : Json()}};
}

/// As a dialect's texture compiler has.
bool has_views(const engine::Recipe& recipe) {
    return recipe.compiler->internal && find_option(recipe.compiler->options, "view");
}

/// Runs the texture compiler in a worker, since decoders may crash.
class Previewer {
public:
    Previewer(const Hub& hub, const KeptProject& project, engine::Target target)
        : project_(project), target_(target), asset_(project.asset(target.asset)),
          source_(os::read_file(asset_.source)), oracle_("", project.catalog(), project.config.compilers),
          executor_(project.build_options(hub.options.jobs).make_executor()) {
        executor_->set_threads(hub.options.jobs);
    }

    Json run(const Draft& draft) {
        const engine::Recipe& recipe = draft.recipes[target_.platform];
        arguments_ = draft.arguments;
        const bool is_foreign = has_views(recipe);
        const auto view = [&](const char* name) {
            Settings settings = recipe.settings;
            settings.values["view"] = name;
            return settings;
        };
        const auto [result, told] = is_foreign ? compile(*recipe.compiler, view("result")) : product_of(recipe);
        const Bytes reference =
            compile(*recipe.compiler,
                    is_foreign ? view("reference") : front::without_compression(recipe.settings, result))
                .first;
        const Bytes original =
            compile(*recipe.compiler, is_foreign ? view("source") : front::as_it_is(recipe.compiler->options, result))
                .first;

        Json psnr = Json::array();
        for (const auto& channel :
             compilers::compare_textures({"reference", reference}, {"result", result}, 0, {}).channels) {
            psnr.push_back({{"channel", channel.name}, {"db", std::isinf(channel.psnr) ? Json() : Json(channel.psnr)}});
        }
        const std::string id = std::to_string(Announcer::now());
        os::write_file(fmt::format("{}/{}/result", previews_folder, id), result);
        os::write_file(fmt::format("{}/{}/reference", previews_folder, id), reference);
        os::write_file(fmt::format("{}/{}/source", previews_folder, id), original);
        keep_newest(previews_folder, kept_previews);
        Json json{{"id", id},
                  {"size", result.size()},
                  {"texture", compilers::describe_texture(result).value()},
                  {"source", describe_source(original)},
                  {"psnr", psnr},
                  {"settings", explain(draft)},
                  {"notes", told.notes},
                  {"diagnostics", front::to_json(told.warnings)}};
        if (is_crytif(asset_))
            json.merge_patch(describe_crytif_preview(project_, target_.platform, draft.arguments, told.notes));
        return json;
    }

private:
    std::pair<Bytes, engine::Result> compile(const engine::Compiler& compiler, Settings settings) try {
        const engine::Action action{compiler.type, std::move(settings), {digest_of(source_)}, arguments_};
        engine::Outcome outcome =
            executor_->run(compiler, action, {source_}, lone_supplier(oracle_, asset_, target_.platform, confined_to_));
        return {std::move(outcome.blobs.at(outcome.result.products.at(0).digest)), std::move(outcome.result)};
    } catch (const Error& error) {
        throw error.at({asset_.source});
    }

    /// Just looking at a texture needn't encode it again.
    std::pair<Bytes, engine::Result> product_of(const engine::Recipe& recipe) {
        const engine::Record record = project_.record_of(target_);
        const bool is_built = record.recipe == recipe.digest && !record.failed && record.inputs.empty() &&
                              record.source.digest == digest_of(source_) && !record.products.empty();
        const auto file = is_built
                              ? os::InputFile::if_present(project_.path_of(record.products[0].name, target_.platform))
                              : std::nullopt;
        if (Bytes bytes = file ? file->read_all() : Bytes(); file && digest_of(bytes) == record.products[0].digest) {
            return {std::move(bytes), engine::Result{.warnings = record.diagnostics, .notes = record.notes}};
        }
        // Files that the saved settings name were the project's own choice; a request's may lead nowhere outside it.
        if (recipe.digest != (*asset_.recipes)[target_.platform].digest) confined_to_ = project_.config.source;
        return compile(*recipe.compiler, recipe.settings);
    }

    /// The worker has decoded these bytes, so it is safe to here.
    Json describe_source(const Bytes& original) const {
        return compilers::describe_texture(source_).value_or(compilers::describe_texture(original).value());
    }

    Json explain(const Draft& draft) const {
        if (!draft.foreign.empty()) {
            const project::ForeignSettings& foreign = draft.foreign[target_.platform];
            Json settings = front::explain_foreign_settings(project_, draft.recipes[target_.platform], foreign);
            mark_own(settings, foreign);
            return settings;
        }
        const std::string& platform = project_.catalog().platforms[target_.platform];
        Json settings = draft.choice.compiler() ? front::explain_settings(project_, draft.choice, platform)
                                                : front::explain_asset(project_, target_, {})["settings"];
        mark_own(settings, draft.choice, platform);
        return settings;
    }

    const KeptProject& project_;
    engine::Target target_;
    const engine::Asset& asset_;
    Bytes source_;
    engine::Oracle oracle_;
    std::unique_ptr<engine::Executor> executor_;
    std::string arguments_;
    std::string confined_to_;
};

Json preview(const Hub& hub, const Json& request) {
    const auto project = hub.project();
    const engine::Target target{position_of(*project, request.at("name")),
                                platform_of(*project, request.value("platform", ""))};
    const Draft draft(*project, target.asset, request);
    const engine::Recipe& recipe = draft.recipes[target.platform];
    if (recipe.compiler->type != "texture" && !has_views(recipe)) throw Error("only textures have previews");
    return Previewer(hub, *project, target).run(draft);
}

http::Response preview_image(const http::Request& request) {
    const std::string& side = request.text("side");
    if (side != "source" && side != "result" && side != "reference")
        throw Error("'side' must be source, result or reference");
    const auto file =
        os::InputFile::if_present(fmt::format("{}/{}/{}", previews_folder, request.number("id", 0), side));
    if (!file) throw http::NotFound("that preview is no longer kept");
    const auto small = [&](const char* key) { return static_cast<int>(request.number(key, 0, UINT16_MAX)); };
    return reply("application/octet-stream", front::raw_picture(file->read_all(), small("level"), small("slice")));
}

} // namespace

http::Routes settings_routes(Hub& hub) {
    const auto one_at_a_time = [&hub](auto work, std::mutex& turn) {
        return [&hub, work, &turn](const http::Request& request) {
            const std::lock_guard lock(turn);
            return reply(work(hub, body_of(request)));
        };
    };
    // A preview takes all cores as it is.
    static std::mutex previewing;
    return {{"POST /api/settings", {one_at_a_time(save, saving_mutex())}},
            {"POST /api/preview", {one_at_a_time(preview, previewing)}},
            {"GET /api/preview/image", {preview_image}}};
}

} // namespace smelt::agent
