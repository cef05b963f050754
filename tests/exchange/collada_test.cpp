#include "exchange/collada_text.hpp"
#include "exchange/reading.hpp"

namespace smelt::test {
namespace {

const std::string shown = "<node id='n' name='left arm'><instance_geometry url='#g'/></node>";
const std::string square = "0 0 0 1 0 0 0 1 0 1 1 0";

std::string bound_to(const std::string& material) {
    return "<node><instance_geometry url='#g'><bind_material><technique_common><instance_material symbol='skin' target='#" +
           material +
           "'><bind_vertex_input semantic='second' input_set='5'/></instance_material></technique_common></bind_material></instance_geometry></node>";
}

std::string material_library(const std::string& id, const std::string& profile) {
    return "<library_materials><material id='" + id + "' name='" + id + " paint'><instance_effect url='#" + id +
           "-fx'/></material></library_materials><library_effects><effect id='" + id + "-fx'><profile_COMMON>" +
           profile + "</profile_COMMON></effect></library_effects>";
}

const std::string rich_geometry = geometry(
    "g", "0 0 0 1 0 0 0 1 0",
    source("a", "0 0.25", 2) + source("b", "0.5 1 0", 3) + source("c", "1 0.5 0", 3) + source("z", "0 0 1", 3) +
        source("x", "1 0 0", 3) + source("y", "0 -1 0", 3) + "<polylist count='1' material='skin'>" +
        input("VERTEX", "g-v") + input("TEXCOORD", "b", 1, 5) + input("TEXCOORD", "a", 1, 1) + input("COLOR", "c", 1) +
        input("NORMAL", "z", 1) + input("TEXTANGENT", "x", 1) + input("TEXBINORMAL", "y", 1) +
        "<vcount>3</vcount><p>0 0 1 0 2 0</p></polylist>");

const std::string textured =
    collada(rich_geometry +
                "<library_images><image id='i'><init_from>file:///C:/art/old%20wood.png</init_from></image>"
                "<image id='j' name='dents'><data>89 504e</data></image></library_images>" +
                material_library("m", R"(<newparam sid='surface'><surface><init_from>i</init_from></surface></newparam>
<newparam sid='sampler'><sampler2D><source>surface</source><wrap_t>CLAMP</wrap_t></sampler2D></newparam>
<newparam sid='glow'><float4>1 0.5 0 1</float4></newparam>
<technique><phong><diffuse><texture texture='sampler' texcoord='second'/></diffuse>
<emission><param ref='glow'/></emission><shininess><float> 30 </float></shininess></phong>
<extra><technique><bump><texture texture='j'/></bump><double_sided>1</double_sided></technique></extra></technique>)"),
            bound_to("m"));

class Collada : public testing::Test {
protected:
    Reading dae{".dae"};
};

TEST_F(Collada, UnitsAndTheUpAxisGoIntoTheNumbers) {
    const auto read = [&](const std::string& up) {
        return dae.scene(collada("<asset><unit meter='0,5'/><up_axis> " + up + " </up_axis></asset>" + geometry("g"),
                                 replaced(shown, "<instance", "<translate> 2 4 6</translate><instance")));
    };
    const Scene z = read("Z_UP");
    EXPECT_THAT(node_names(z), ElementsAre("left arm"));
    EXPECT_EQ(z.nodes[0].local, (model::Transform{.translation = {1, 3, -2}}));
    EXPECT_THAT(z.meshes.at(0).subsets.at(0).positions.at(2), near({0, 0, -0.5}));
    EXPECT_THAT(read("X_UP").nodes.at(0).local.translation, near({-2, 1, 3}));
    EXPECT_THAT(read("Y_UP").nodes.at(0).local.translation, near({1, 2, 3}));
}

TEST_F(Collada, StepsApplyFromTheLastToTheFirst) {
    const std::string tip = "<node name='tip'><translate>1 0 0</translate></node></node>";
    const auto place = [&](const std::string& steps) {
        return position_of(dae.scene(collada("", "<node>" + steps + tip)), "tip");
    };
    EXPECT_THAT(place("<translate>0 0 5</translate><rotate>0 0 2 90</rotate><scale>3 1 1</scale>"), near({0, 3, 5}));
    EXPECT_THAT(place("<matrix>0 -1 0 7 1 0 0 8 0 0 1 9 0 0 0 1</matrix>"), near({7, 9, 9}));
    EXPECT_THAT(place("<lookat>5 0 0 0 0 0 0 1 0</lookat>"), near({5, 0, -1}));
    EXPECT_THAT(dae.warnings, IsEmpty());
    place("<scale>3 1 1</scale><rotate>0 0 1 45</rotate>");
    EXPECT_THAT(dae.warnings, ElementsAre(HasSubstr("sheared")));
}

TEST_F(Collada, EveryKindOfSurfaceKeepsItsWinding) {
    const std::pair<std::string, std::string> kinds[]{{"triangles", "<p>0 1 2 2 1 3</p>"},
                                                      {"polylist", "<vcount>4</vcount><p>0 1 3 2</p>"},
                                                      {"polygons", "<p>0 1 2</p><p>2 1 3</p>"},
                                                      {"tristrips", "<p>0 1 2 3</p>"},
                                                      {"trifans", "<p>0 1 3 2</p>"}};
    for (const auto& [kind, body] : kinds) {
        const std::string primitive =
            replaced("<KIND>" + input("VERTEX", "g-v").append(body) + "</KIND>", "KIND", kind);
        const Scene scene = dae.scene(collada(geometry("g", square, primitive), shown));
        EXPECT_EQ(area_facing_z(scene.meshes.at(0).subsets.at(0)), 1) << kind;
    }
}

TEST_F(Collada, KeepsEveryAttribute) {
    const Subset subset = dae.scene(textured).meshes.at(0).subsets.at(0);
    EXPECT_THAT(subset.uv_sets.at(0).at(2), near({0, 0.75}));
    EXPECT_THAT(subset.uv_sets.at(1).at(2), near({0.5, 0}));
    EXPECT_THAT(subset.color_sets.at(0).at(2), near({1, 0.5, 0, 1}));
    EXPECT_THAT(subset.normals.at(2), near({0, 0, 1}));
    EXPECT_THAT(subset.tangents.at(2), near({1, 0, 0, -1}));
}

TEST_F(Collada, MaterialsKeepTheirFactorsAndImages) {
    const Scene scene = dae.scene(textured);
    EXPECT_EQ(scene.materials.at(0).name, "m paint");
    material::Material body = scene.materials[0].body;
    EXPECT_EQ(body.textures["base_color"], (material::Slot{.texture = {"old wood"},
                                                           .preset = "color",
                                                           .uv_set = 1,
                                                           .wrap = {material::Wrap::Repeat, material::Wrap::Clamp}}));
    EXPECT_THAT(scene.images.at(0).paths, ElementsAre("C:/art/old wood.png"));
    EXPECT_EQ(body.textures["normal"].texture.name, "dents");
    EXPECT_EQ(scene.images.at(1).embedded, (Bytes{0x89, 'P', 'N'}));
    EXPECT_THAT(body.parameters["emissive"].numbers, near({1, 0.5, 0}));
    EXPECT_THAT(body.parameters["roughness"].numbers, near({0.5}));
    EXPECT_TRUE(body.double_sided);
    EXPECT_EQ(body.alpha_mode, material::AlphaMode::Opaque);
}

TEST_F(Collada, TransparencyFollowsItsMode) {
    const auto opacity = [&](const std::string& mode, const std::string& amount) {
        const std::string profile = "<technique><lambert><transparent opaque='" + mode +
                                    "'><color>0.2 0.2 0.2 0.8</color></transparent>"
                                    "<transparency><float>" +
                                    amount + "</float></transparency></lambert></technique>";
        const material::Material body =
            dae.scene(collada(geometry("g") + material_library("m", profile), bound_to("m"))).materials.at(0).body;
        const float alpha = body.parameters.at("base_color").numbers.at(3);
        EXPECT_EQ(body.alpha_mode == material::AlphaMode::Blend, alpha < 1);
        return alpha;
    };
    EXPECT_THAT((std::array{opacity("A_ONE", "0.5"), opacity("A_ZERO", "0.5"), opacity("RGB_ONE", "0.5"),
                            opacity("RGB_ZERO", "0.5")}),
                near({0.4, 0.6, 0.1, 0.9}));
    EXPECT_EQ(opacity("A_ONE", "0"), 1);
    EXPECT_THAT(dae.warnings, ElementsAre(HasSubstr("would be invisible")));
}

TEST_F(Collada, InstancesShareAMeshUnlessTheirMaterialsDiffer) {
    const std::string plain = "<technique><lambert/></technique>", copy = "<node><instance_node url='#part'/></node>";
    const Scene scene =
        dae.scene(collada(geometry("g") + material_library("a", plain) + material_library("b", plain) +
                              "<library_nodes><node id='part'>" + bound_to("a") + "</node></library_nodes>",
                          copy + copy + bound_to("b")));
    std::vector<int> meshes(scene.nodes.size());
    std::ranges::transform(scene.nodes, meshes.begin(), &model::Node::mesh);
    EXPECT_THAT(meshes, ElementsAre(-1, -1, 0, -1, -1, 0, 1));
    EXPECT_EQ(scene.materials.at(scene.meshes.at(1).subsets.at(0).material).name, "b paint");
}

TEST_F(Collada, KeepsLightsCamerasAndProperties) {
    const Scene scene = dae.scene(collada(
        R"(<library_lights>
<light id='l'><technique_common><spot><color>4 2 0</color><falloff_angle>60</falloff_angle></spot></technique_common></light>
<light id='sky'><technique_common><ambient><color>0.5 0.5 1</color></ambient></technique_common></light>
</library_lights><library_cameras><camera id='c'><optics><technique_common><perspective>
<xfov>90</xfov><aspect_ratio>2</aspect_ratio><znear>1</znear><zfar>50</zfar>
</perspective></technique_common></optics></camera></library_cameras>)",
        R"(<node><instance_light url='#l'/><instance_light url='#sky'/><instance_camera url='#c'/><extra><technique>
<user_properties>mass = 12.5&#13;&#10;kind=iron door</user_properties><param sid='locked' type='bool'>true</param>
</technique></extra></node>)"));
    const model::Node& node = scene.nodes.at(0);
    const model::Light light = scene.lights.at(node.light);
    const model::Camera camera = scene.cameras.at(node.camera);
    EXPECT_EQ(light.kind, model::Light::Kind::Spot);
    EXPECT_THAT((std::array{light.color[1], light.intensity, light.outer_angle}), near({0.5, 4, 0.5236}));
    EXPECT_THAT((std::array{camera.height, camera.aspect, camera.near_plane, camera.far_plane}),
                near({0.9273, 2, 1, 50}));
    EXPECT_EQ(node.properties, (model::Properties{{"mass", {{12.5}}},
                                                  {"kind", {.text = "iron door"}},
                                                  {"locked", {{1}}},
                                                  {"ambient_light", {{0.5, 0.5, 1}}}}));
}

TEST_F(Collada, HowItWasSavedChangesNothing) {
    std::vector<std::string> files = as_people_save(textured);
    std::string& utf16 = files.emplace_back("\xff\xfe");
    for (const char c : textured) utf16 += {c, '\0'};
    for (const std::string& file : files) {
        EXPECT_TRUE(dae.scene(file) == dae.scene(textured)) << file;
        EXPECT_THAT(recognized_as(file), ElementsAre(".dae"));
    }
}

TEST_F(Collada, EveryTruncationIsAnError) {
    for (std::size_t size = 0; size + 1 < textured.size(); ++size)
        EXPECT_NE(dae.error(textured.substr(0, size)), "") << size;
}

TEST_F(Collada, MistakesAreErrorsWithTheirLine) {
    const std::array<std::string, 3> cases[]{
        {"<p>0 1 2", "<p>0 1 3", "6: a vertex index is out of range: 3"},
        {"<p>0 1 2", "<p>0 1 -1", "6: a vertex index is out of range: -1"},
        {"<p>0 1 2", "<p>0 1 x", "6: expected a whole number but found 'x'"},
        {"<p>0 1 2", "<p>0 1 2 0", "6: <triangles> has 4 corners where 3 belong"},
        {"count='1'", "count='4000000000'", "6: <triangles> declares 4000000000 and has 1"},
        {"count='9'", "count='4000000000'", "3: <float_array> declares 4000000000 values and has 9"},
        {"count='3'", "count='4000000000'", "3: the source 'g-p' declares more values than it has"},
        {"0 0 0 1", "0 NaN 0 1", "3: the number 'NaN' is NaN"},
        {"source='#g-p'", "source='other.dae#p'", "5: <input> refers to the <source> 'other.dae#p'"},
        {"<instance_geometry url='#g'/>", "<instance_node url='#n'/>", "9: the node 'left arm' is in a cycle"},
    };
    for (const auto& [from, to, message] : cases) {
        EXPECT_THAT(dae.error(replaced(collada(geometry("g"), shown), from, to)), HasSubstr(message));
    }
}

TEST_F(Collada, NodesThatMultiplyOrNestPastTheLimitsAreRefused) {
    std::string doubling = "<library_nodes><node id='n0'/>", opening, closing;
    for (int i = 0; i < 40; ++i) {
        doubling += replaced(replaced("<node id='nB'><instance_node url='#nA'/><instance_node url='#nA'/></node>", "A",
                                      std::to_string(i)),
                             "B", std::to_string(i + 1));
    }
    EXPECT_THAT(dae.error(collada(doubling + "</library_nodes>", "<instance_node url='#n40'/>")),
                HasSubstr("more than 1048576 nodes"));
    for (int i = 0; i < 50'000; ++i) {
        opening += "<node>";
        closing += "</node>";
    }
    EXPECT_THAT(dae.error(collada("", opening + closing)), HasSubstr("nested more than 1000 deep"));
}

TEST_F(Collada, AMissingGeometryIsAWarning) {
    EXPECT_THAT(dae.scene(collada("", shown)).meshes, IsEmpty());
    EXPECT_THAT(dae.warnings, ElementsAre(HasSubstr("the <geometry> '#g', which isn't in the file")));
}

TEST_F(Collada, SurvivesDamage) {
    expect_survives_damage(dae, textured);
}

} // namespace
} // namespace smelt::test
