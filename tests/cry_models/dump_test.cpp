#include "base/paths.hpp"
#include "cry_models/fixtures.hpp"
#include "dialects/cryengine/models/database.hpp"
#include "dialects/cryengine/models/dump.hpp"
#include "support/files.hpp"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

namespace smelt::test::cry {
namespace {

using namespace testing;
using namespace cryengine;

/// By kind.
Files one_of_each(bool big_endian) {
    const Files model =
        compile_model("a.dae",
                      collada(square + channel("hip/z.ANGLE", {0, 2}, {0, 80}),
                              "<node id='root' type='JOINT'><node id='hip'><rotate sid='z'>0 0 1 0</rotate>"
                              "<instance_geometry url='#square'/></node></node>"),
                      {{{"big_endian", big_endian}}})
            .files;
    const File caf = compile_clip(model.at("a.i_caf"), project(model.at("a.chr")), big_endian).files.at("walk.caf");
    const std::vector<CompiledClip> clips{{"walk.caf", caf, "a.dba"}};
    return {{"cgf", model.at("a.cgf")},
            {"chr", model.at("a.chr")},
            {"i_caf", model.at("a.i_caf")},
            {"caf", caf},
            {"dba", write_database(clips, big_endian)},
            {"img", write_animation_index(clips, big_endian)}};
}

void put(File& file, std::initializer_list<std::size_t> words) {
    for (const std::size_t word : words) {
        for (int shift = 0; shift < 32; shift += 8) file.push_back(static_cast<std::uint8_t>(word >> shift));
    }
}

/// The same chunks in an older container, with its table last.
File in_old_container(const File& file, unsigned version) {
    File body, table, result = bytes({"CryTek\0\0", 8});
    const std::vector<Block> blocks = blocks_of(file);
    put(table, {blocks.size()});
    for (const Block& block : blocks) {
        const std::size_t offset = 20 + body.size(), marked = block.version | (block.swapped ? 0x80000000 : 0);
        for (File* out : {&body, &table})
            put(*out, {0xCCCC0000 + block.type - 0x1000, marked, offset, static_cast<std::size_t>(block.id)});
        if (version == 0x745) put(table, {16 + block.data.size()});
        body.insert(body.end(), block.data.begin(), block.data.end());
    }
    put(result, {0xFFFF0000, version, 20 + body.size()});
    result.insert(result.end(), body.begin(), body.end());
    result.insert(result.end(), table.begin(), table.end());
    return result;
}

TEST(CryDump, EveryKindIsDescribedAlikeInBothByteOrders) {
    const Files little = one_of_each(false), big = one_of_each(true);
    for (const auto& [kind, file] : little) {
        auto swapped = describe_chunk_file(big.at(kind)).value();
        EXPECT_EQ(swapped["kind"], kind);
        EXPECT_EQ(swapped["big_endian"], true);
        swapped["big_endian"] = false;
        EXPECT_EQ(swapped.dump(), describe_chunk_file(file)->dump());
    }
    auto cgf = *describe_chunk_file(little.at("cgf")), dba = *describe_chunk_file(little.at("dba"));
    EXPECT_EQ(cgf["triangles"], 2);
    EXPECT_EQ(cgf["vertices"], 4);
    EXPECT_EQ(cgf["materials"], 1);
    EXPECT_EQ(cgf["material_file"], "a");
    EXPECT_EQ(describe_chunk_file(little.at("chr"))->at("bones"), 2);
    EXPECT_EQ(dba["clips"][0]["path"], "walk.caf");
    EXPECT_EQ(dba["clips"][0]["frames"], 3);
    EXPECT_EQ(dba["clips"][0]["controllers"][0]["id"], "0x16f4f95b");
    EXPECT_FALSE(describe_chunk_file(bytes("DDS ")).has_value());
}

TEST(CryDump, AllThreeContainersGiveTheSameReport) {
    for (const bool big_endian : {false, true}) {
        const File file = one_of_each(big_endian).at("cgf");
        const std::string report = debug_dump(file);
        EXPECT_THAT(report, AllOf(HasSubstr("Material 'a'"), HasSubstr("Node 'a'"), HasSubstr("Indices: 6 from 0\n"),
                                  HasSubstr("Radius: 0.707107"), Not(HasSubstr("ERROR"))));
        for (const unsigned version : {0x744, 0x745})
            EXPECT_THAT(debug_dump(in_old_container(file, version)), EndsWith(report.substr(report.find('\n'))));
    }
}

TEST(CryDump, ABadRangeIsMarked) {
    File file = one_of_each(false).at("cgf");
    const File subsets = blocks_of(file, 0x1017).at(0).data;
    std::ranges::search(file, subsets)[20] = 9;
    EXPECT_THAT(debug_dump(file), HasSubstr("Indices: 9 from 0  ** ERROR **"));
}

TEST(CryDump, ABrokenTableNamesTheCause) {
    const File file = one_of_each(false).at("cgf");
    const auto failure = [&](std::size_t at) {
        File broken = file;
        broken[at] = 0x7F;
        return failure_of([&] { debug_dump(broken); });
    };
    EXPECT_THAT(failure(4), HasSubstr("version 0x77f is not supported"));
    EXPECT_THAT(failure(11), HasSubstr("entries at offset 16 don't fit"));
    EXPECT_THAT(failure(31), HasSubstr("the chunk table is broken: chunk 1 has 164 bytes"));
}

TEST(CryDump, DamageAnywhereGivesAnErrorOrAReport) {
    Files files = one_of_each(false);
    files["old"] = in_old_container(files.at("cgf"), 0x744);
    for (const auto& [kind, file] : files) {
        for (std::size_t at = 8; at < file.size(); ++at) {
            EXPECT_NE(failure_of([&] { describe_chunk_file(ByteView(file).first(at)); }), "") << kind << at;
            File broken = file;
            broken[at] ^= 0xFF;
            // Only an Error is caught, so a huge allocation would fail this.
            EXPECT_NO_THROW(failure_of([&] { debug_dump(broken).append(describe_chunk_file(broken)->dump()); }))
                << kind << at;
        }
    }
}

TEST(CryDump, RealFilesAreRead) {
    const auto folder = corpus_path("cryengine");
    if (!folder) GTEST_SKIP() << "no corpus";
    for (const std::string name :
         {"chrysalis/frankenstein.cga", "chrysalis/slidevertical.cga", "chrysalis/frankenstein_switch_on.anm",
          "chrysalis/slidevertical_down.anm", "pyffi/monkey.cgf", "pyffi/vcols.cgf"}) {
        const File file = load(join_path(*folder, name));
        // A .cga with no animation of its own has the very chunks of a .cgf.
        EXPECT_EQ(describe_chunk_file(file)->at("kind"),
                  name.ends_with("vertical.cga") ? "cgf" : name.substr(name.size() - 3));
        EXPECT_THAT(debug_dump(file), AllOf(HasSubstr("World matrix"), Not(HasSubstr("ERROR")))) << name;
    }
    auto monkey = *describe_chunk_file(load(*folder + "/pyffi/monkey.cgf"));
    EXPECT_EQ(monkey["container_version"], "0x744");
    EXPECT_EQ(monkey["material_file"], "monkey");
    EXPECT_EQ(monkey["triangles"], 96);
    EXPECT_THAT(debug_dump(load(*folder + "/chrysalis/frankenstein.cga")),
                AllOf(HasSubstr("0: 'Proxy', physics proxy"), HasSubstr("Parent: 'Base'")));

    const MaterialFacts facts = read_material_facts(load(*folder + "/chrysalis/frankenstein.mtl"));
    EXPECT_EQ(facts.sub_materials, 2);
    EXPECT_THAT(facts.textures, ElementsAre("chrysalis/textures/reference/zone_system.dds"));
    EXPECT_THAT(read_animation_tags(load(*folder + "/chrysalis/drawer_top_open.animsettings"), ""), IsEmpty());
    EXPECT_FALSE(DatabaseTable(load(*folder + "/chrysalis/DBATable.json"), "").database_for("a.caf", {}).has_value());
}

} // namespace
} // namespace smelt::test::cry
