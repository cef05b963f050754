#include "compilers/texture.hpp"
#include "compilers/texture_dump.hpp"
#include "engine/context.hpp"
#include "texture/read/readers.hpp"
#include "writers.hpp"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

namespace smelt::test {
namespace {

using compilers::describe_texture;
using Json = nlohmann::ordered_json;
using testing::AllOf;
using testing::HasSubstr;

const engine::Compiler& compiler() {
    static const engine::Compiler instance = compilers::texture_compiler();
    return instance;
}

Settings settings_with(decltype(Settings::values) values) {
    return complete_settings(compiler().options, {std::move(values)});
}

engine::Outcome compile(const Image& image, const Settings& settings) {
    return engine::Context::run(compiler(), {"texture", settings}, {write_png(image)}, {});
}

Json product_of(const Image& image, const Settings& settings) {
    return describe_texture(compile(image, settings).blobs.begin()->second).value();
}

TEST(TextureCompiler, ByDefaultMakesSrgbBc7WithMips) {
    EXPECT_EQ(product_of(noise({5, 2}), settings_with({})), Json::parse(R"({
        "kind": "texture", "container": "dds", "width": 5, "height": 2, "format": "bc7", "colorspace": "srgb",
        "alpha": "straight", "mips": 3,
        "levels": [{"width": 5, "height": 2, "size": 32}, {"width": 2, "height": 1, "size": 16},
                   {"width": 1, "height": 1, "size": 16}]})"));
}

TEST(TextureCompiler, EmitsWhatItDeclares) {
    const auto products = compile(noise({1, 1}), settings_with({})).result.products;
    ASSERT_EQ(products.size(), 1);
    EXPECT_EQ(products[0].name.resolve("props/crate.png"), "props/crate.dds");
    EXPECT_EQ(compiler().declare_products(settings_with({})), std::vector{products[0].name});
}

TEST(TextureCompiler, SettingsReachTheProduct) {
    const Settings settings = settings_with(
        {{"format", "bc4|bc1|bc7"}, {"colorspace", "linear"}, {"mips", false}, {"max_size", std::int64_t{10}}});
    const Json product = product_of(gradient({40, 20}), settings);
    EXPECT_EQ(product["format"], "bc1");
    EXPECT_EQ(product["colorspace"], "linear");
    EXPECT_EQ(product["levels"], Json::parse(R"([{"width": 10, "height": 5, "size": 48}])"));
}

TEST(TextureCompiler, RenormalisingSrgbIsAnErrorThatNamesBoth) {
    EXPECT_THAT(error_of([] { compile(bumps({4, 4}), settings_with({{"renormalize", true}})); }),
                AllOf(HasSubstr("renormalize"), HasSubstr("srgb")));
}

TEST(TextureCompiler, WarnsOfAFalseNormalMapOnlyWhenAsked) {
    const Settings checking = settings_with({{"check_normals", true}});
    EXPECT_TRUE(compile(bumps({32, 32}), checking).result.warnings.empty());
    EXPECT_TRUE(compile(gradient({32, 32}), settings_with({})).result.warnings.empty());
    const auto warnings = compile(gradient({32, 32}), checking).result.warnings;
    ASSERT_EQ(warnings.size(), 1);
    EXPECT_THAT(warnings[0].message, AllOf(HasSubstr("its name"), HasSubstr("unit vectors"), HasSubstr("preset")));
}

TEST(TextureCompiler, EstimatesFromTheHeaderAlone) {
    const auto cost = [](const Bytes& file) {
        return compiler().estimate(settings_with({}), file.size(), texture::read_at(ByteView(file).first(30)));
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
