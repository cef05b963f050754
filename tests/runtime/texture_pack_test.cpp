// Dagor's .dxp.bin packs, against a parser that shares nothing with the product's.

#include "base/error.hpp"
#include "dialects/dagor/textures/build.hpp"
#include "pack/folder.hpp"
#include "runtime/packs.hpp"
#include "runtime/programs.hpp"
#include "texture/write.hpp"

#include <zstd.h>

#include <cstring>
#include <filesystem>

namespace smelt::test {
namespace {

using testing::Key;

template <typename T = std::uint32_t>
T number_at(std::string_view bytes, std::size_t offset) {
    T value{};
    bytes.copy(reinterpret_cast<char*>(&value), sizeof value, offset);
    return value;
}

struct Parsed {
    std::string header;
    std::string data;
    std::size_t header_offset = 0;
    std::size_t offset = 0;

    std::uint32_t flags() const { return number_at(header, 8); }
};

std::map<std::string, Parsed> parse(const std::string& file) {
    EXPECT_EQ(file.substr(0, 8), std::string("DxP2\3\0\0\0", 8));
    const std::string directory = file.substr(16, number_at(file, 12));
    std::map<std::string, Parsed> all;
    for (std::size_t i = 0; i < number_at(file, 8); ++i) {
        const std::string name = &directory.at(number_at<std::uint64_t>(directory, number_at(directory, 0) + 8 * i));
        EXPECT_TRUE(all.empty() || all.rbegin()->first < name) << "the engine searches by halving";
        const std::size_t header = number_at(directory, 16) + 32 * i, record = number_at(directory, 32) + 12 * i;
        Parsed& one = all[name] = {directory.substr(header, 32), "", 16 + header, number_at(directory, record + 4)};
        one.data = file.substr(one.offset, number_at(directory, record + 8));
        if (one.flags() >> 29 == 0) continue;
        EXPECT_EQ(number_at(one.header, 28), one.data.size());
        std::string inflated(number_at(one.header, 24), '\0');
        EXPECT_EQ(ZSTD_decompress(inflated.data(), inflated.size(), one.data.data(), one.data.size()), inflated.size());
        one.data = inflated;
    }
    return all;
}

/// Noise, unless the seed is zero.
std::string make_texture(const std::map<std::string, Value, std::less<>>& keys, int width = 32, int height = 32,
                         unsigned seed = 0) {
    std::string pixels = random_text(std::size_t{4} * width * height, seed);
    for (char& c : pixels) c &= seed == 0 ? 1 : -1;
    Settings settings = complete_settings(dagor::texture_options(), {keys});
    settings.values["convert"] = true;
    Bytes png = texture::write_png({as_bytes(pixels).data(), width, height});
    return std::string(as_text(dagor::build_texture(std::move(png), dagor::read_recipe(settings)).dds));
}

Files every_kind() {
    using namespace std::string_literals;
    return {{"Wall.dds", make_texture({})},
            {"wall_n.dds", make_texture({{"fmt", "DXT5"s}, {"gamma", 1.0}, {"addr", "clamp"s}}, 32, 32, 1)},
            {"wall2.dds", make_texture({{"fmt", "DXT1"s}, {"addrU", "mirrorOnce"s}, {"hqMip", 1.0}, {"lqMip", 9.0}})},
            {"sky.dds", make_texture({{"texType", "cube"s}, {"addrV", "border"s}, {"anisotropy", 8.0}}, 4, 24, 2)},
            {"mask.dds", make_texture({{"fmt", "A8L8"s}, {"mqMip", 0.0}, {"aniFunc", "min"s}}, 5, 3, 3)},
            {"late.dds", make_texture({{"rtMipGen", true},
                                       {"gamma", 1.8},
                                       {"mipFilter", "filterKaiser"s},
                                       {"mipFilterAlpha", 40.0},
                                       {"mipFilterStretch", 2.0}},
                                      8, 8)}};
}

struct TexturePacks : Scenario {
    std::vector<pack::Item> items_of(const Files& files) const {
        std::vector<pack::Item> items;
        for (const auto& [name, bytes] : files) {
            write("loose/" + name, bytes);
            items.push_back({.name = name, .path = *this / ("loose/" + name), .digest = digest_of(as_bytes(bytes))});
        }
        return items;
    }

    pack::Written pack(const Files& files, const std::string& name = "a.dxp.bin") const {
        return write_pack_in(path(), name, items_of(files));
    }

    static SmeltCode code_of_loading(const std::string& bytes, const char* name) {
        const rt::Store store;
        const SmeltStatus mounted = smelt_mount_memory(store.get(), bytes.data(), bytes.size());
        return mounted.code != SMELT_OK ? mounted.code : store.texture(name).status().code;
    }
};

TEST_F(TexturePacks, HaveTheEnginesNamesHeadersAndOrderOfMips) {
    const Files files = every_kind();
    pack(files);
    auto all = parse(read("a.dxp.bin"));
    ASSERT_THAT(all, ElementsAre(Key("late*"), Key("mask*?q0-0ni1"), Key("sky*?awbwna8"), Key("wall*"),
                                 Key("wall2*?aowq0-0-8"), Key("wall_n*?ac")));

    // 32x32 with 6 levels; low quality from 2, medium from 1, and nothing from below 4x4; 1392 bytes, not compressed.
    const Parsed& normals = all["wall_n*?ac"];
    EXPECT_EQ(normals.header, std::string("DDSxDXT5\x33\x80\x04\0 \0 \0\6\0\0\0\0\0\x12\x34\x70\x05\0\0\0\0\0\0", 32));
    EXPECT_EQ(normals.data.substr(0, 16), files.at("wall_n.dds").substr(148 + 1376));
    EXPECT_EQ(normals.data.substr(368), files.at("wall_n.dds").substr(148, 1024));

    EXPECT_EQ(all["wall*"].flags(), 0x20040011U);
    EXPECT_EQ(number_at(all["wall*"].header, 4), 21U);
    EXPECT_EQ(number_at<std::uint16_t>(all["wall*"].header, 20), 32);
    EXPECT_EQ(all["wall2*?aowq0-0-8"].header[22], 0x02);

    // Each level has its six faces together.
    EXPECT_EQ(all["sky*?awbwna8"].flags(), 0x40800U);
    EXPECT_EQ(all["sky*?awbwna8"].data.substr(4, 4), files.at("sky.dds").substr(148 + 84 + 80, 4));

    const Parsed& late = all["late*"];
    EXPECT_EQ(late.flags(), 0x4011U);
    EXPECT_EQ(late.header[16], 4);
    EXPECT_THAT((number_at<std::array<float, 3>>(late.data, 256)), ElementsAre(1.8F, 40, 2));
}

TEST_F(TexturePacks, GiveTheGameTheVeryFilesThatWentIn) {
    const Files files = every_kind();
    pack(files);
    CountingReader counting;
    const SmeltFileReader own = counting.reader();
    for (const SmeltFileReader* reader : {&own, static_cast<const SmeltFileReader*>(nullptr)}) {
        rt::Store store(nullptr, reader);
        ASSERT_EQ(store.mount_pack((*this / "a.dxp.bin").c_str()).code, SMELT_OK);
        EXPECT_EQ(smelt_verify(store.get()).code, SMELT_OK);
        for (const auto& [name, bytes] : files) EXPECT_EQ(text_of(store, name), bytes) << name;
        EXPECT_EQ(store.bytes("wal.dds").status().code, SMELT_NOT_FOUND);

        const SmeltMipChoice low{SMELT_QUALITY_LOW};
        const auto texture = store.texture("WALL_N.DDS", &low);
        ASSERT_EQ(texture.status().code, SMELT_OK);
        EXPECT_EQ(as_text({texture->levels[0].bytes, texture->levels[0].size}),
                  files.at("wall_n.dds").substr(148 + 1280, 64));
    }
    EXPECT_EQ(counting.open_files, 0);

    EXPECT_EQ(smelt({"unpack", "a.dxp.bin", "-o", "out"}).status, 0);
    EXPECT_EQ(read("out/wall.dds"), files.at("Wall.dds"));
    EXPECT_THAT(smelt({"dump", "a.dxp.bin"}).out, HasSubstr("wall_n*?ac"));
    EXPECT_THAT(smelt({"dump", "out/wall2.dds"}).out, HasSubstr("mirroronce"));
}

TEST_F(TexturePacks, MountBesideOtherPacksAndBelowLooseFiles) {
    pack({{"wall.dds", make_texture({})}, {"roof.dds", make_texture({}, 8, 8)}});
    rt::Store store;
    ASSERT_EQ(store.mount_pack(make_pack(*this, "a.grp.pack", {{"hut.mesh", "mesh"}}).c_str()).code, SMELT_OK);
    store.mount_pack((*this / "a.dxp.bin").c_str());
    store.mount_folder((*this / "watched").c_str());
    Words listed;
    smelt_list(
        store.get(), [](void* user, const SmeltEntry* entry) { static_cast<Words*>(user)->emplace_back(entry->name); },
        &listed);
    EXPECT_THAT(listed, ElementsAre("roof.dds", "wall.dds", "hut.mesh"));

    EXPECT_EQ(store.texture("wall.dds")->levels[0].width, 32U);
    write("watched/wall.dds", make_texture({}, 4, 4));
    EXPECT_EQ(store.texture("wall.dds")->levels[0].width, 4U);
    EXPECT_EQ(store.texture("Wall.dds")->levels[0].width, 4U);
}

TEST_F(TexturePacks, ReuseWhatTheyHaveAndComeOutTheSame) {
    Files files = every_kind();
    files["large.dds"] = make_texture({}, 256, 256, 1);
    EXPECT_EQ(pack(files).compressed, files.size());
    EXPECT_EQ(parse(read("a.dxp.bin")).begin()->second.offset, 0x10000U);
    const std::string file = *this / "a.dxp.bin";
    std::filesystem::create_hard_link(file, *this / "link");
    EXPECT_EQ(pack(files).compressed, 0U);
    EXPECT_EQ(std::filesystem::hard_link_count(file), 2U) << "it wasn't replaced";

    files["Wall.dds"] = make_texture({}, 16, 16);
    files.erase("sky.dds");
    EXPECT_EQ(pack(files).compressed, 1U);
    pack(files, "deep/b.dxp.bin");
    const std::string clean = read("deep/b.dxp.bin");
    EXPECT_TRUE(read("a.dxp.bin") == clean);

    std::string damaged = clean;
    damaged.back() ^= 1;
    write("a.dxp.bin", damaged);
    EXPECT_EQ(pack(files).compressed, 1U);
    EXPECT_TRUE(read("a.dxp.bin") == clean);
}

TEST_F(TexturePacks, APatchHasWhatIsNewOrChanged) {
    Files files = every_kind();
    pack(files, "old/deep/a.dxp.bin");
    files["sky.dds"] = make_texture({}, 4, 4);
    files["new.dds"] = make_texture({}, 8, 8);
    write_patch_in(*this / "old", "deep/a.dxp.bin", items_of(files), pack::list_packs(*this / "old", true));
    EXPECT_THAT(parse(read("old/deep/a.patch.dxp.bin")), ElementsAre(Key("new*"), Key("sky*")));
    EXPECT_THAT(pack::list_packs(*this / "old", true).packs, ElementsAre(Key("deep/a.dxp.bin")));

    rt::Store store;
    for (const char* name : {"old/deep/a.dxp.bin", "old/deep/a.patch.dxp.bin"})
        store.mount_pack((*this / name).c_str());
    for (const auto& [name, bytes] : files) EXPECT_EQ(text_of(store, name), bytes) << name;
}

TEST_F(TexturePacks, GoToAProjectsDestinationAndAreRemovedWhenStale) {
    remove("smelt.toml");
    write("application.blk", R"(assets{ types{ type:t=tex } base:t="art"
                                        export{ types{ type:t=tex } destination{ PC:t="res" } } })");
    const auto put_in = [&](const std::string& name) {
        write("art/.folder.blk", "export{ ddsxTexPack:t=\"" + name + R"(" }
                                  virtual_res_blk{ find:t="^(.*)\.dds$"; className:t=tex })");
    };
    put_in("town/walls");
    write("art/wall.dds", make_texture({}));
    write("art/roof.dds", make_texture({}, 8, 8));
    ASSERT_EQ(smelt({"pack"}).status, 0);
    const std::string released = read("res/town/walls.dxp.bin");

    write("art/wall.dds", make_texture({}, 4, 4));
    ASSERT_EQ(smelt({"pack", "--patch-from", "res"}).status, 0);
    EXPECT_EQ(read("res/town/walls.dxp.bin"), released);
    EXPECT_THAT(parse(read("res/town/walls.patch.dxp.bin")), ElementsAre(Key("wall*")));

    put_in("all");
    ASSERT_EQ(smelt({"pack"}).status, 0);
    EXPECT_TRUE(has("res/all.dxp.bin"));
    EXPECT_FALSE(has("res/town"));
}

TEST_F(TexturePacks, HoldOnlyTexturesAndStayInTheirFolder) {
    EXPECT_THROW(pack({{"a.dds", "words"}}), Error);
    EXPECT_THROW(pack({{"a*b.dds", make_texture({})}}), Error);
    EXPECT_THROW(pack({{"a.dds", make_texture({})}}, "../a.dxp.bin"), Error);
    EXPECT_FALSE(has("a.dxp.bin"));

    pack({{"xx/a.dds", make_texture({})}});
    std::string file = read("a.dxp.bin");
    write("a.dxp.bin", file.replace(file.find("xx/a"), 2, ".."));
    EXPECT_THAT(smelt({"unpack", "a.dxp.bin", "-o", "out"}).err, HasSubstr("would land outside"));
}

TEST_F(TexturePacks, DamageGivesErrorCodes) {
    pack({{"wall.dds", make_texture({})}});
    const std::string file = read("a.dxp.bin");
    const Parsed wall = parse(file).at("wall*");
    const auto code_with = [&](std::size_t offset, auto value) {
        std::string changed = file;
        std::memcpy(&changed.at(offset), &value, sizeof value);
        return code_of_loading(changed, "wall.dds");
    };
    EXPECT_EQ(code_of_loading(file + "more", "wall.dds"), SMELT_OK);
    EXPECT_EQ(code_of_loading(file.substr(0, file.size() - 1), "wall.dds"), SMELT_TRUNCATED);
    EXPECT_EQ(code_with(4, 4U), SMELT_UNSUPPORTED) << "version";
    EXPECT_EQ(code_with(8, ~0U), SMELT_CORRUPT) << "count";
    EXPECT_EQ(code_with(12, ~0U), SMELT_TRUNCATED) << "the directory's size";
    EXPECT_EQ(code_with(wall.header_offset + 8, wall.flags() | 0x60000000U), SMELT_UNSUPPORTED) << "Oodle";
    EXPECT_EQ(code_with(wall.header_offset + 12, ~0U), SMELT_CORRUPT) << "width and height";
    EXPECT_EQ(code_with(wall.header_offset + 24, ~0U), SMELT_CORRUPT) << "size";
    EXPECT_EQ(code_with(wall.offset + 100, ~0U), SMELT_CORRUPT) << "texels";

    pack(every_kind());
    const Result sanitized = run_in(*this, {built_program("damage"), "a.dxp.bin"});
    EXPECT_EQ(sanitized.status, 0);
    EXPECT_THAT(sanitized.out, StartsWith("0 truncations"));
}

} // namespace
} // namespace smelt::test
