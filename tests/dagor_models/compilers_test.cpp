#include "base/serial.hpp"
#include "dagor_models/dag_writer.hpp"
#include "dialects/dagor/models/compilers.hpp"
#include "engine/questions.hpp"
#include "engine/references.hpp"
#include "model/mesh/read.hpp"
#include "model/pose.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <cfloat>

namespace smelt::test {
namespace {

using Tables = std::vector<Settings>;
using Texts = std::vector<std::string>;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

auto near(float x, float y, float z) {
    return testing::Pointwise(testing::FloatNear(2e-3F), Vec3{x, y, z});
}

Settings attach(const char* to, const char* file, const char* node, const char* prefix = "", Tables inner = {}) {
    return {{{"attach_to", to},
             {"skel_file", file},
             {"skel_node", node},
             {"add_prefix", prefix},
             {"attachSubSkel", std::move(inner)}}};
}

Settings lod(double range, const char* file) {
    return {{{"range", range}, {"fname", file}}};
}

DagNode solid(const char* name, const DagMatrix& matrix, const char* script, std::vector<DagNode> children = {}) {
    return {name, std::move(children), matrix, script, triangle_chunk()};
}

constexpr const char* animated = "animated_node:b=yes";

/// Runs the compilers as a project would, on files in memory. Every asset is called "it".
struct DagorModels : testing::Test {
    void run(const engine::Compiler& compiler, const std::string& source, const Settings& settings) {
        const auto supply = [&](const engine::Request& request) -> std::optional<Bytes> {
            if (request.kind == engine::Request::Kind::Question)
                return engine::write_answer([&] { return answer(request.name, source); });
            const std::string name = request.kind == engine::Request::Kind::OwnName ? "own name" : request.name;
            if (!files.contains(name)) return std::nullopt;
            return Bytes(files[name].begin(), files[name].end());
        };
        const auto outcome =
            engine::Context::run(compiler.compile, {compiler.type, complete_settings(compiler.options, settings)},
                                 {Bytes(files.at(source).begin(), files.at(source).end())}, supply);
        for (const auto& [name, digest] : outcome.result.products)
            files[name.resolve("it.class")] = as_text(outcome.blobs.at(digest));
        required = outcome.result.requirements;
        warnings.clear();
        for (const Diagnostic& warning : outcome.result.warnings) warnings.push_back(warning.message);
    }

    std::string answer(const std::string& question, const std::string& source) {
        const auto [topic, subject] = engine::split_question(question);
        if (topic == engine::topic::source_extensions) return source.substr(source.find('.'));
        const auto wanted = engine::Wanted::from_subject(subject);
        const std::string product = wanted.name + (wanted.type == "texture" ? ".dds" : ".skeleton");
        return files.contains(product) ? std::string(as_text(serialize(engine::Reference{product, product}))) : "";
    }

    /// Each joint as "parent>name".
    Texts build_skeleton(const std::string& source, const Settings& settings = {}) {
        run(dagor::skeleton_compiler(), source, settings);
        skeleton = model::read_skeleton(as_bytes(files["it.skeleton"]));
        Texts links;
        for (std::size_t i = 1; i < skeleton.joints.size(); ++i)
            links.push_back(skeleton.joints[skeleton.joints[i].parent].name + '>' + skeleton.joints[i].name);
        return links;
    }

    std::string refusal(const std::string& source, const Tables& attachments) {
        try {
            build_skeleton(source, {{{"attachSubSkel", attachments}}});
        } catch (const Error& error) {
            return error.what();
        }
        return "accepted";
    }

    /// Each node as "name triangles", with "@joint" if it has one.
    Texts build_model(const std::string& source, Settings settings = {}) {
        settings.values.try_emplace("dynamic", true);
        run(dagor::model_compiler(), source, settings);
        mesh = model::read_mesh(as_bytes(files["it.mesh"]));
        if (!mesh.links.skeleton.empty()) skeleton = model::read_skeleton(as_bytes(files.at(mesh.links.skeleton)));
        Texts nodes;
        for (const model::Node& node : mesh.scene.nodes) {
            std::size_t indices = 0;
            if (node.mesh != model::none) {
                for (const model::Subset& subset : mesh.scene.meshes[node.mesh].subsets)
                    indices += subset.indices.size();
            }
            const int joint = mesh.joints[nodes.size()];
            nodes.push_back(node.name + ' ' + std::to_string(indices / 3) +
                            (joint == model::none ? "" : '@' + skeleton.joints[joint].name));
        }
        return nodes;
    }

    std::vector<Vec3> positions(int node) const {
        const model::Pose pose = rest_pose(mesh.scene);
        return posed_positions(mesh.scene, node, pose, world_matrices(mesh.scene, pose));
    }

    Texts build_tank() {
        files["body.dag"] = dag_file({solid("hull", swapped(), "", {{"bone_turret", {}, moved(0, 0, 2)}})});
        files["turret_a.dag"] = dag_file(
            {solid("bone_turret", swapped(50, 0, 0), "",
                   {{"bone_gun_a"}, {"bone_gun_b", {}, moved(1, 0, 0)}, {"bone_gun_c", {}, moved(-1, 0, 0)}})});
        files["turret_b.dag"] = dag_file({{"bone_turret", {solid("hatch", moved(0, 0, 1), animated)}, swapped()}});
        files["gun_a.dag"] = dag_file({{"bone_gun_a", {{"barrel_a"}}, swapped()}});
        files["gun_b.dag"] =
            dag_file({solid("bone_gun_b", swapped(0, 7, 0), animated, {solid("barrel_b", moved(0, -3, 0), animated)})});
        const Tables guns{attach("bone_gun_a", "gun_a.dag", "bone_gun_a"),
                          attach("bone_gun_b", "gun_b.dag", "bone_gun_b", "G1:"),
                          attach("bone_gun_c", "gun_b.dag", "bone_gun_b", "G2:")};
        const Tables turrets{attach("bone_turret", "turret_a.dag", "bone_turret", "", guns),
                             attach("bone_turret", "turret_b.dag", "bone_turret", "T1:")};
        return build_skeleton("body.dag", {{{"attachSubSkel", turrets}}});
    }

    Texts build_layers(const DagNode& below) {
        files["papa.dag"] = dag_file({{"papa"}});
        files["child.dag"] = dag_file({{"child", {below}}});
        Tables layers;
        for (const char* prefix : {"4:", "3:", "2:"}) layers = {attach("child", "child.dag", "child", prefix, layers)};
        return build_skeleton("papa.dag",
                              {{{"attachSubSkel", Tables{attach("papa", "child.dag", "child", "1:", layers)}}}});
    }

    void write_creature() {
        const std::string skin = skin_chunk({{1, moved(0, 1, 0)}, {2, moved(0, 3, 0)}}, {1, 1, 0, 0, 0, 1});
        const DagNode head{.name = "head", .matrix = moved(0, 2, 0), .script = "", .id = 2};
        files["creature.dag"] =
            dag_file({{.name = "skin", .script = "", .object = triangle_chunk() + skin},
                      {.name = "hip", .children = {head}, .matrix = moved(0, 1, 0), .script = "", .id = 1}});
    }

    std::map<std::string, std::string> files{{"own name", "it.class"}};
    Texts warnings, required;
    model::Skeleton skeleton;
    model::MeshProduct mesh;
};

const Settings bound{{{"ref_skeleton", "it"}}};

TEST_F(DagorModels, TheTanksSkeletonIsStoredBreadthFirstWithPrefixesOnDescendantsAlone) {
    EXPECT_THAT(build_tank(), ElementsAre(">hull", "hull>bone_turret", "bone_turret>bone_gun_a",
                                          "bone_turret>bone_gun_b", "bone_turret>bone_gun_c", "bone_turret>T1:hatch",
                                          "bone_gun_a>barrel_a", "bone_gun_b>G1:barrel_b", "bone_gun_c>G2:barrel_b"));
    EXPECT_THAT(skeleton.joints[2].bind.translation, near(0, 0, 2));
    EXPECT_THAT(skeleton.joints[9].bind.translation, near(0, -3, 0));
}

TEST_F(DagorModels, PrefixesAccumulateThroughFourLayersOfEitherKindOfChild) {
    EXPECT_THAT(build_layers({"child"}), ElementsAre(">papa", "papa>1:child", "1:child>1:2:child",
                                                     "1:2:child>1:2:3:child", "1:2:3:child>1:2:3:4:child"));
    EXPECT_THAT(build_layers({"tip"}),
                ElementsAre(">papa", "papa>1:child", "1:child>1:tip", "1:child>1:2:child", "1:2:child>1:2:tip",
                            "1:2:child>1:2:3:child", "1:2:3:child>1:2:3:tip", "1:2:3:child>1:2:3:4:tip"));
}

TEST_F(DagorModels, MistakesInACompositeAreNamed) {
    build_tank();
    const Settings turret = attach("bone_turret", "turret_a.dag", "bone_turret");
    EXPECT_THAT(refusal("body.dag", {turret, turret}), HasSubstr("'bone_gun_a', 'bone_gun_b', 'bone_gun_c'"));
    EXPECT_THAT(refusal("body.dag", {attach("Hull", "gun_a.dag", "bone_gun_a")}), HasSubstr("no node 'Hull'"));
    EXPECT_THAT(refusal("body.dag", {attach("hull", "gun_a.dag", "gun")}), HasSubstr("no node 'gun'"));
    EXPECT_THAT(refusal("body.dag", {attach("hull", "gun.dag", "gun")}), HasSubstr("no file 'gun.dag'"));
    EXPECT_THAT(refusal("body.dag", {attach("hull", "gun_a.dag", "")}), HasSubstr("needs `skel_node:t`"));
}

TEST_F(DagorModels, PruningKeepsWhatIsMarkedAndFoldsTheRest) {
    const DagNode frozen{"frozen", {{"lifted", {}, moved(0, 1, 0)}}, moved(2, 0, 0), "animated_node:b=no"};
    files["a.dag"] =
        dag_file({frozen,
                  {.name = "silent", .children = {{"moves"}, {.name = "leaf", .script = ""}}, .script = ""},
                  {.name = "helper", .script = "animated_node:b=no\nhelper_node:b=yes"}});
    EXPECT_THAT(build_skeleton("a.dag"), ElementsAre(">silent", ">helper", ">lifted", "silent>moves"));
    EXPECT_THAT(skeleton.joints[3].bind.translation, near(2, 1, 0));
    EXPECT_THAT(build_skeleton("a.dag", {{{"animated_node_animates_parent", false}}}),
                ElementsAre(">helper", ">moves", ">lifted"));
    EXPECT_EQ(build_skeleton("a.dag", {{{"reduceNodes", false}}}).size(), 6);
    EXPECT_EQ(build_skeleton("a.dag", {{{"all_animated_nodes", true}}}).size(), 6);
}

TEST_F(DagorModels, ASkinBindsToItsBonesOrElseToWhatIsAboveThem) {
    write_creature();
    const auto at_rest = testing::UnorderedElementsAre(near(0, 0, 0), near(1, 0, 0), near(0, 1, 0));
    EXPECT_THAT(build_skeleton("creature.dag", {{{"addSkinNodes", true}}}), ElementsAre(">hip", "hip>head"));
    EXPECT_THAT(build_model("creature.dag", bound), ElementsAre("lod00 0@", "skin 1", "hip 0@hip", "head 0@head"));
    EXPECT_THAT(positions(1), at_rest);
    EXPECT_THAT(warnings, IsEmpty());
    EXPECT_THAT(required, ElementsAre("it.skeleton"));

    EXPECT_THAT(build_skeleton("creature.dag"), IsEmpty());
    build_model("creature.dag", bound);
    EXPECT_THAT(positions(1), at_rest);
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("'hip', 'head'")));

    EXPECT_THAT(build_model("creature.dag", {{{"ref_skeleton", "lost"}}}), Contains("head 0@head"));
    EXPECT_EQ(mesh.links.skeleton, "it/bones.skeleton");
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("no skeleton 'lost'")));
}

TEST_F(DagorModels, MeshesMergeIntoTheNearestNodeThatStaysSeparate) {
    DagNode collision = solid("collision", moved(0, 0, 0), "");
    collision.flags = 0;
    const DagNode door = solid("door", moved(0, 2, 0), animated, {solid("knob", moved(0, 0, 3), "")});
    files["a.dag"] =
        dag_file({solid("wall", moved(5, 0, 0), "", {door}), solid("floor", moved(0, 0, 0), ""), collision});
    EXPECT_THAT(build_model("a.dag"), ElementsAre("lod00 2", "door 2"));
    EXPECT_THAT(positions(1), Contains(near(6, 2, -3)));
    for (const char* key : {"all_animated", "all_animated_nodes"}) {
        EXPECT_THAT(build_model("a.dag", {{{key, true}}}),
                    ElementsAre("lod00 0", "wall 1", "door 1", "knob 1", "floor 1", "collision 0"));
    }
    EXPECT_THAT(build_model("a.dag", {{{"dynamic", false}}}), ElementsAre("lod00 4"));
    EXPECT_THAT(positions(0), Contains(near(6, 2, -3)));

    files["b.dag"] = dag_file({collision});
    EXPECT_THAT(build_model("b.dag"), ElementsAre("lod00 1"));
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("no mesh is marked as renderable")));
}

TEST_F(DagorModels, LevelsOfAnyFormatSwitchTogetherAtTheirRanges) {
    files["a.dag"] = dag_file({solid("door", moved(9, 0, 0), animated)});
    files["far/b.obj"] = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3 4\n";
    build_skeleton("a.dag");
    const Tables levels{lod(70, "a.dag"), lod(200, "a.dag"), lod(0, "far/b.obj")};
    EXPECT_THAT(build_model("a.dag", {{{"lod", levels}, {"ref_skeleton", "it"}}}),
                ElementsAre("lod00 0@door", "door 1@door", "lod01 0@door", "door_lod1 1@door", "lod02 2@door"));
    EXPECT_THAT(positions(4), Contains(near(1, 1, 0)));
    for (const auto& [node, nearest, farthest] : {std::tuple(1, 0.0F, 70.0F), {3, 70, 200}, {4, 200, FLT_MAX}}) {
        EXPECT_EQ(mesh.nodes[node].stored.lod_origin, -1);
        EXPECT_EQ(mesh.nodes[node].lods.at(0).stored.nearest, nearest);
        EXPECT_EQ(mesh.nodes[node].lods.at(0).stored.farthest, farthest);
    }
    EXPECT_THAT(mesh.links.materials, ElementsAre("it/paint.material"));
    build_model("a.dag", {{{"lod", Tables{lod(70, "a.dag"), lod(30, "a.dag")}}}});
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("lod 1 is never drawn")));
}

TEST_F(DagorModels, PartsFindTheirPlacesInTheCompositeSkeleton) {
    build_tank();
    EXPECT_THAT(build_model("body.dag", bound), ElementsAre("lod00 1@hull", "bone_turret 0@bone_turret"));
    EXPECT_THAT(build_model("turret_a.dag", bound), Contains("lod00 1@bone_turret"));
    EXPECT_THAT(positions(0), Contains(near(1, 2, 0)));
    EXPECT_THAT(build_model("turret_b.dag", bound), Contains("hatch 1@T1:hatch"));
    EXPECT_THAT(build_model("gun_b.dag", bound),
                ElementsAre("lod00 0@bone_gun_b", "bone_gun_b 1@bone_gun_b", "barrel_b 1@G1:barrel_b"));
    EXPECT_THAT(positions(2), Contains(near(1, 2, 3)));
    EXPECT_THAT(build_model("gun_b.dag", {{{"ref_skeleton", "it"}, {"joint_prefix", "G2:"}}}),
                ElementsAre("lod00 0@bone_gun_c", "bone_gun_b 1@bone_gun_c", "barrel_b 1@G2:barrel_b"));
    EXPECT_THAT(positions(2), Contains(near(-1, 2, 3)));
    EXPECT_THAT(warnings, IsEmpty());
}

TEST_F(DagorModels, TexturesAreAssetsByTheirPrefixedNames) {
    files["a.dag"] =
        dag_file({solid("a", swapped(), "")}, {{"wall", {{0, 0}, {2, 1}}}}, {"D:\\art\\wall.tif", "lost.tga"});
    files["low_wall.dds"] = "";
    build_model("a.dag", {{{"texref_prefix", "low_"}}});
    const material::Material wall = material::read_product(as_bytes(files.at("it/wall.material")));
    EXPECT_EQ(wall.textures.at("base_color").texture.name, "low_wall.dds");
    EXPECT_THAT(required, ElementsAre("low_wall.dds"));
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("the texture 'low_lost' is missing")));
}

} // namespace
} // namespace smelt::test
