#include "fixtures.hpp"

#include <cmath>

namespace smelt::test::fbx {
namespace {

using Numbers = std::vector<float>;

/// A square with two UV sets and one material.
struct Painted {
    File file{{Form::Text}};
    Id material;

    explicit Painted(const std::vector<Setting>& properties = {})
        : material(file.add("Material", "paint", "", properties)) {
        const Id model = add_model(file, "wall");
        std::vector<Entry> sets;
        for (const char* name : {"main", "detail"}) {
            sets.push_back(layer("UV", "AllSame", {{"UV", {Reals{0, 0}}}}));
            sets.back().children.push_back({"Name", {name}});
        }
        add_mesh(file, model, square(sets));
        file.connect(material, model);
    }

    Id texture(const std::string& name, const std::vector<Setting>& properties = {}) {
        return file.add("Texture", "", "", properties,
                        {{"FileName", {"C:/art/" + name}}, {"RelativeFilename", {name}}});
    }

    material::Material body() const { return load_scene(file).materials.at(0).body; }
};

TEST(FbxMaterial, PhongBecomesTheNearestFactors) {
    auto body = Painted({triple("DiffuseColor", 1, 0.5, 0),
                         {"DiffuseFactor", {0.5}},
                         triple("TransparentColor", 0.25, 0.25, 0.25),
                         {"TransparencyFactor", {1.0}},
                         {"ShininessExponent", {30.0}},
                         triple("EmissiveColor", 0, 1, 0),
                         {"EmissiveFactor", {2.0}}})
                    .body();
    EXPECT_EQ(body.parameters["base_color"].numbers, (Numbers{0.5F, 0.25F, 0, 0.75F}));
    EXPECT_EQ(body.parameters["roughness"].numbers, Numbers{0.5F});
    EXPECT_EQ(body.parameters["metallic"].numbers, Numbers{0});
    EXPECT_EQ(body.parameters["emissive"].numbers, (Numbers{0, 2, 0}));
    EXPECT_EQ(body.alpha_mode, material::AlphaMode::Blend);
    EXPECT_EQ(Painted().body().alpha_mode, material::AlphaMode::Opaque);
}

TEST(FbxMaterial, BlendersPhongIsItsPrincipledShader) {
    Painted painted({{"ShininessExponent", {56.25}}, {"ReflectionFactor", {0.75}}});
    painted.file.creator = "Blender (stable FBX IO) - 4.2.0";
    EXPECT_EQ(painted.body().parameters["roughness"].numbers, Numbers{0.25F});
    EXPECT_EQ(painted.body().parameters["metallic"].numbers, Numbers{0.75F});
    painted.file.connect(painted.texture("rough.png"), painted.material, "ShininessExponent");
    EXPECT_EQ(painted.body().textures["roughness"].preset, "data");
}

TEST(FbxMaterial, AProgramsOwnShaderOutranksThePhongBesideIt) {
    using Names = std::array<std::string, 4>;
    for (const auto& [prefix, color, metallic, map] :
         {Names{"Maya|", "base_color", "metallic", "TEX_normal_map"},
          Names{"Maya|", "baseColor", "metalness", "normalCamera"},
          Names{"3dsMax|Parameters|", "base_color", "metalness", "bump_map"},
          Names{"3dsMax|main|", "baseColor", "metalness", "norm_map"}}) {
        Painted painted(
            {triple("DiffuseColor", 1, 1, 1), triple(prefix + color, 0, 0.5, 0), {prefix + metallic, {0.25}}});
        painted.file.connect(painted.texture("old.png"), painted.material, "NormalMap");
        painted.file.connect(painted.texture("new.png"), painted.material, prefix + map);
        auto body = painted.body();
        EXPECT_EQ(body.parameters["base_color"].numbers, (Numbers{0, 0.5F, 0, 1})) << map;
        EXPECT_EQ(body.parameters["metallic"].numbers, Numbers{0.25F});
        EXPECT_EQ(body.textures["normal"].texture.name, "new");
        EXPECT_EQ(body.textures["normal"].preset, "normal");
    }
}

TEST(FbxMaterial, AMapThatIsSwitchedOffIsLeftOut) {
    Painted painted({{"Maya|use_color_map", {0.0}}});
    painted.file.connect(painted.texture("unused.png"), painted.material, "Maya|TEX_color_map");
    EXPECT_TRUE(load_scene(painted.file).images.empty());
}

TEST(FbxMaterial, ATextureKeepsItsPathsWrapUvSetAndTransform) {
    Painted painted({triple("DiffuseColor", 0, 0, 0)});
    painted.file.connect(painted.texture("brick.png", {{"UVSet", {"detail"}},
                                                       {"WrapModeV", {1}},
                                                       triple("Scaling", 2, 3, 1),
                                                       triple("Rotation", 0, 0, 90),
                                                       triple("Translation", 0.5, 0.25, 0)}),
                         painted.material, "DiffuseColor");
    auto body = painted.body();
    const material::Slot slot = body.textures["base_color"];
    EXPECT_THAT(load_scene(painted.file).images.at(0).paths, ElementsAre("brick.png", "C:/art/brick.png"));
    EXPECT_EQ(body.parameters["base_color"].numbers, (Numbers{1, 1, 1, 1}));
    EXPECT_EQ(slot.uv_set, 1);
    EXPECT_EQ(slot.wrap, (std::array{material::Wrap::Repeat, material::Wrap::Clamp}));

    // The file takes (1, 1) to (-2.5, 2.25). With v downwards, that is (1, 0) to (-2.5, -1.25), by glTF's formula.
    const float u = 1 * slot.scale[0];
    EXPECT_NEAR(slot.offset[0] + std::cos(slot.rotation) * u, -2.5, 1e-5);
    EXPECT_NEAR(slot.offset[1] - std::sin(slot.rotation) * u, -1.25, 1e-5);
}

TEST(FbxMaterial, ALayeredTextureGivesItsTopLayer) {
    Painted painted;
    const Id layers = painted.file.add("LayeredTexture", "", "");
    for (const char* name : {"bottom.png", "top.png"}) painted.file.connect(painted.texture(name), layers);
    painted.file.connect(layers, painted.material, "DiffuseColor");
    EXPECT_EQ(painted.body().textures["base_color"].texture.name, "top");
}

TEST(FbxMaterial, AColourMapThatAlsoFeedsTransparencyBlendsByItsAlpha) {
    Painted painted;
    for (const char* property : {"DiffuseColor", "TransparentColor"}) {
        painted.file.connect(painted.texture("leaf.png"), painted.material, property);
    }
    EXPECT_EQ(painted.body().alpha_mode, material::AlphaMode::Blend);
    EXPECT_EQ(painted.body().textures.size(), 1);
}

TEST(FbxMaterial, AnEmbeddedImageMayComeInPartsAndInAnotherVideoOfTheSameFile) {
    Painted painted;
    const Id texture = painted.texture("a.png");
    painted.file.add("Video", "", "Clip", {}, {{"Filename", {"C:/art/a.png"}}, {"Content", {"YQ==", "Ym", "Nk"}}});
    painted.file.connect(painted.file.add("Video", "", "Clip", {}, {{"Filename", {"C:/art/a.png"}}}), texture);
    painted.file.connect(texture, painted.material, "DiffuseColor");
    EXPECT_EQ(as_text(load_scene(painted.file).images.at(0).embedded), "abcd");
}

} // namespace
} // namespace smelt::test::fbx
