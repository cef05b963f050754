#include "compilers/texture_dump.hpp"
#include "compiling.hpp"
#include "texture/read/readers.hpp"

#include <nlohmann/json.hpp>

namespace smelt::test {
namespace {

using compilers::describe_texture;
using Json = nlohmann::ordered_json;

Json product_of(const Image& image, std::string_view settings) {
    return describe_texture(compile(image, settings).file).value();
}

TEST(TextureCompiler, ByDefaultMakesSrgbBc7WithMips) {
    EXPECT_EQ(product_of(flat({5, 2}, {255, 0, 0, 51}), ""), Json::parse(R"({
        "kind": "texture", "container": "dds", "width": 5, "height": 2, "format": "bc7", "colorspace": "srgb",
        "alpha": "straight", "shape": "2d", "layers": 1, "mips": 3,
        "levels": [{"width": 5, "height": 2, "size": 32}, {"width": 2, "height": 1, "size": 16},
                   {"width": 1, "height": 1, "size": 16}],
        "metadata": {"wrap_x": "wrap", "wrap_y": "wrap", "border_color": [0, 0, 0, 0], "sampling": "linear",
                     "anisotropy": 0, "top_mips": [0, 1, 2], "average_color": [1, 0, 0, 0.2]}})"));
}

TEST(TextureCompiler, EmitsWhatItDeclares) {
    const auto products = compile(noise({1, 1}), "").result.products;
    ASSERT_EQ(products.size(), 1);
    EXPECT_EQ(products[0].name.resolve("props/crate.png"), "props/crate.dds");
    EXPECT_EQ(compiler().declare_products(settings_from("")), std::vector{products[0].name});
}

TEST(TextureCompiler, SettingsReachTheProduct) {
    const Json product = product_of(gradient({40, 20}), "format=bc4|bc1|bc7 colorspace=linear mips=false max_size=10");
    EXPECT_EQ(product["format"], "bc1");
    EXPECT_EQ(product["colorspace"], "linear");
    EXPECT_EQ(product["levels"], Json::parse(R"([{"width": 10, "height": 5, "size": 48}])"));
}

TEST(TextureCompiler, WarnsOfAFalseNormalMapOnlyWhenAsked) {
    const char* checking = "check_normals=true";
    EXPECT_TRUE(compile(bumps({32, 32}), checking).result.warnings.empty());
    EXPECT_TRUE(compile(gradient({32, 32}), "").result.warnings.empty());
    const auto warnings = compile(gradient({32, 32}), checking).result.warnings;
    ASSERT_EQ(warnings.size(), 1);
    EXPECT_THAT(warnings[0].message, AllOf(HasSubstr("its name"), HasSubstr("unit vectors"), HasSubstr("preset")));
}

TEST(TextureCompiler, EstimatesFromTheHeaderAlone) {
    const auto cost = [](const Bytes& file) {
        return compiler().estimate(settings_from(""), file.size(), texture::read_at(ByteView(file).first(30)));
    };
    const auto small = cost(write_png(flat({16, 16}, {}))), large = cost(write_png(flat({256, 256}, {})));
    EXPECT_GT(large.seconds, 100 * small.seconds);
    EXPECT_THAT(large.memory, AllOf(testing::Gt(256 * 256 * 5), testing::Lt(256 * 256 * 16)));
    EXPECT_EQ(cost(Bytes(30)).seconds, 0);
}

TEST(DescribeTexture, JudgesAnImagesChannelsByItsPixels) {
    EXPECT_EQ(describe_texture(write_png(flat({3, 2}, {9, 9, 9, 255}))), Json::parse(R"({
        "kind": "image", "container": "png", "width": 3, "height": 2, "bit_depth": 8, "channels": "grey"})"));
    EXPECT_EQ(describe_texture(write_png(noise({3, 2})))->at("channels"), "rgba");
}

TEST(DescribeTexture, PassesOverOtherFilesAndRefusesBrokenOnes) {
    EXPECT_FALSE(describe_texture(as_bytes("{\"some\": \"other kind of file\"}")));
    EXPECT_FALSE(describe_texture({}));
    EXPECT_THROW(describe_texture(as_bytes("DDS cut short")), Error);
    EXPECT_THROW(describe_texture(ByteView(write_png(noise({3, 2}))).first(40)), Error);
}

} // namespace
} // namespace smelt::test
