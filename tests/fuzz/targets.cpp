#include "fuzz/targets.hpp"

#include "base/serial.hpp"
#include "blk/edit.hpp"
#include "blk/write.hpp"
#include "dialects/cryengine/models/animation/settings.hpp"
#include "dialects/cryengine/models/chunks/intermediate.hpp"
#include "dialects/cryengine/models/database.hpp"
#include "dialects/cryengine/models/dump.hpp"
#include "dialects/cryengine/textures/crytif.hpp"
#include "dialects/cryengine/textures/dump.hpp"
#include "dialects/cryengine/textures/ini.hpp"
#include "dialects/source/models/qc.hpp"
#include "dialects/source/project/vmt.hpp"
#include "model/read/read.hpp"
#include "model/validate.hpp"
#include "remote/farm/order.hpp"
#include "remote/messages.hpp"
#include "remote/trouble.hpp"
#include "runtime/programs/use.h"
#include "texture/codec/decode.hpp"
#include "texture/container/vtf.hpp"
#include "texture/read/readers.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <stdexcept>

namespace smelt::fuzz {
namespace {

/// A few bytes may honestly stand for a huge picture, which would only be slow.
constexpr std::size_t most_texels = 1 << 18;

/// For a promise of the code under test. It isn't an Error, so it is a finding.
void require(bool is_kept, const char* promise) {
    if (!is_kept) throw std::logic_error(promise);
}

/// Whatever other file the model names is the model again.
void read_model(ByteView file, const std::string& extension) {
    const auto all = model::importers();
    const auto importer = std::ranges::find_if(
        all, [&](const model::Importer& each) { return std::ranges::count(each.extensions, extension) > 0; });
    importer->recognizes(file);
    model::validate(importer->read(file, {.read = [&](const std::string&) { return file; }}));
}

void read_image(ByteView file, std::string_view container) {
    if (texture::image_container(file) != container) throw Error("this is for another target");
    const auto header = texture::peek_image(texture::read_at(file));
    if (header && header->extent.area() > most_texels) throw Error("this is too large to fuzz");
    texture::read_image(file);
}

void read_texture(ByteView file) {
    if (!texture::is_texture_file(file)) throw Error("this is for another target");
    const auto peeked = texture::peek_texture(texture::read_at(file));
    if (peeked && peeked->extent.area() * peeked->slices() > most_texels) throw Error("this is too large to fuzz");
    texture::read_metadata(file);
    const texture::TextureFile read = texture::read_texture(file);
    const texture::Layout& layout = read.layout;
    for (int level = 0; level < layout.levels; ++level)
        require(read.image(level, layout.slices() - 1).size() == layout.level_size(level), "images are whole");
    const int last = layout.levels - 1;
    const auto [width, height] = texture::mip_extent(layout.extent, last);
    texture::decode(read.image(last, layout.slices() - 1), layout.format, width, height);
    if (texture::is_vtf(file)) texture::read_vtf_info(file);
}

void read_dds(ByteView file) {
    if (!cryengine::describe_extended_dds(file)) read_texture(file);
}

void read_blk(ByteView file) {
    const blk::Host host{[](const std::string& path, const std::string&) {
        return blk::Included{path, "included:i=1\nblock{ name:t=x }"};
    }};
    const std::string written = blk::write_contents(blk::read(as_text(file), "a.blk", host));
    try {
        require(blk::write_contents(blk::read(written, "b.blk")) == written, "what is written reads back the same");
    } catch (const Error& error) {
        require(false, error.what());
    }
    blk::Editor editor(std::string(as_text(file)), "a.blk", host);
    editor.remove("", "a");
    editor.set("b", "c", blk::read("c{ d:i=1 }", "c.blk").blocks);
}

void read_chunks(ByteView file) {
    if (!cryengine::describe_chunk_file(file)) throw Error("this is no chunk file");
    const cryengine::ChunkFile chunks = cryengine::read_chunk_file(file);
    if (std::ranges::any_of(chunks.chunks, cryengine::is_uncompressed_controller)) {
        cryengine::read_intermediate(chunks);
    } else if (chunks.find(cryengine::ChunkType::MotionParameters)) {
        const std::array clips{cryengine::CompiledClip{"a.caf", {file.begin(), file.end()}}};
        cryengine::write_animation_index(clips, false);
        cryengine::write_database(clips, true);
    } else {
        cryengine::debug_dump(file);
    }
}

void read_crytif(ByteView file) {
    const auto settings = cryengine::read_crytif_settings(file);
    const Bytes saved = cryengine::with_crytif_settings(file, "/preset=a");
    require(cryengine::read_crytif_settings(saved) == "/preset=a", "saved settings read back");
    if (settings) cryengine::parse_file_settings(*settings);
}

void read_ini(ByteView file) {
    const cryengine::Ini ini(as_text(file), "rc.ini");
    for (const std::string& name : ini.preset_names()) ini.preset(name, ini.platforms().front());
}

void read_keyvalues(ByteView file) {
    source::read_vmt(as_text(file)).references();
}

void read_qc(ByteView file) {
    source::read_qc(file, "a.qc", [&](const std::string& path) {
        return path.ends_with(".qc") ? file : as_bytes("$body included \"$name$.smd\"\n");
    });
}

void read_product(ByteView file) {
    Bytes sealed(file.begin(), file.end());
    seal(sealed.data(), sealed.size());
    if (!use_product(sealed.data(), sealed.size())) throw Error("the runtime refuses it");
}

/// A server's answer, which also holds a farm's verdict as a field that the protocol doesn't have.
constexpr std::uint32_t verdict_field = 100;

void read_remote_answer(ByteView file) try {
    remote::ActionResult::read(file).write();
    deserialize<remote::Verdict>(remote::Fields(file).bytes(verdict_field));
} catch (const remote::Trouble& trouble) {
    throw Error(trouble.what);
}

std::string sample_remote_answer() {
    const remote::Blob blob = remote::blob_of(as_bytes("product"));
    const remote::ActionResult result{{{"verdict", blob.id}}, 1, "errors", blob.id};
    remote::Verdict verdict{{engine::Request{}}, engine::Result{}, {{blob.id.digest, to_bytes("product")}}};
    verdict.result->warnings.push_back({Severity::Warning, {"a.png", 1}, "odd"});
    return std::string(as_text(result.write())) +
           std::string(as_text(remote::Message().add(verdict_field, serialize(verdict)).view()));
}

} // namespace

bool Target::accepts(ByteView file) const {
    try {
        read(file);
        return true;
    } catch (const Error&) {
        return false;
    }
}

std::span<const Target> targets() {
    static const std::vector<Target> all{
        {"fbx", {"fbx"}, [](ByteView file) { read_model(file, ".fbx"); }},
        {"dag", {"dag"}, [](ByteView file) { read_model(file, ".dag"); }},
        {"gltf", {"gltf"}, [](ByteView file) { read_model(file, ".gltf"); }},
        {"collada", {"dae"}, [](ByteView file) { read_model(file, ".dae"); }},
        {"obj", {"obj"}, [](ByteView file) { read_model(file, ".obj"); }},
        {"ply", {"ply"}, [](ByteView file) { read_model(file, ".ply"); }},
        {"stl", {"stl"}, [](ByteView file) { read_model(file, ".stl"); }},
        {"bvh", {"bvh"}, [](ByteView file) { read_model(file, ".bvh"); }},
        {"dds", {"dds"}, read_dds},
        {"ktx2", {"ktx2"}, read_texture},
        {"vtf", {"vtf"}, read_texture},
        {"png", {"png"}, [](ByteView file) { read_image(file, "png"); }},
        {"tga", {"tga"}, [](ByteView file) { read_image(file, "tga"); }},
        {"bmp", {"bmp"}, [](ByteView file) { read_image(file, "bmp"); }},
        {"psd", {"psd"}, [](ByteView file) { read_image(file, "psd"); }},
        {"radiance", {"hdr"}, [](ByteView file) { read_image(file, "hdr"); }},
        {"blk", {"blk"}, read_blk},
        {"chunks", {"cgf", "chr", "skin", "i_caf", "caf", "dba"}, read_chunks},
        {"crytif", {"crytif", "tiff"}, read_crytif},
        {"ini", {}, read_ini, "a=1\n[_platform]\nname=pc,x64\n[_presetAliases]\nOld=New\n[New] ; b\nmc=1\nmc:pc=0\n"},
        {"animsettings", {"animsettings"}, [](ByteView file) { cryengine::read_animation_settings(file, "a"); }},
        {"keyvalues", {"vmt"}, read_keyvalues},
        {"qc", {"qc"}, read_qc},
        {"mesh", {"mesh", "skeleton", "material"}, read_product},
        {"clip", {"anim", "animset"}, read_product},
        {"texture", {"dds", "ktx2"}, read_product},
        {"pack", {"pack"}, read_product},
        {"dxp", {"bin"}, read_product},
        {"live", {}, read_live_answer, "HTTP/1.1 200 OK\r\nContent-Length: 14\r\n\r\n7\na.dds\nb.dds\n"},
        {"remote", {}, read_remote_answer, sample_remote_answer()},
    };
    return all;
}

const Target* find_target(std::string_view name) {
    const auto found = std::ranges::find(targets(), name, &Target::name);
    return found == targets().end() ? nullptr : &*found;
}

} // namespace smelt::fuzz
