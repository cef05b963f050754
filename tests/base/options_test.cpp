#include "base/options.hpp"
#include "base/serial.hpp"

#include <gmock/gmock.h>

namespace smelt {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

const Option format{.name = "format", .fallback = "bc7", .choices = {"bc1", "bc3", "bc7"}, .alternatives = true};
const Option size{.name = "size", .fallback = std::int64_t{8}, .minimum = 1, .maximum = 64};
const Option mips{.name = "mips", .fallback = true, .choices = {"keep"}};
const Option weights{.name = "weights", .fallback = std::vector<double>{}, .minimum = 0, .maximum = 1};

TEST(Option, EqualMeaningsGetOneForm) {
    EXPECT_EQ(format.accept("BC1 | bc3"), Value("bc1|bc3"));
    EXPECT_EQ(size.accept(16.0), Value(std::int64_t{16}));
    EXPECT_EQ(weights.accept(std::int64_t{1}), Value(std::vector{1.0}));
}

TEST(Option, ReadsTheCommandLineByItsType) {
    EXPECT_EQ(size.parse("32"), Value(std::int64_t{32}));
    EXPECT_EQ(mips.parse("False"), Value(false));
    EXPECT_EQ(mips.parse("keep"), Value("keep"));
    EXPECT_EQ(weights.parse("[0.5, 1]"), Value(std::vector{0.5, 1.0}));
}

TEST(Option, SaysWhatItWouldTake) {
    EXPECT_THAT([] { format.accept("cb7"); }, ThrowsMessage<Error>(HasSubstr("did you mean 'bc7'?")));
    EXPECT_THAT([] { size.parse("65"); }, ThrowsMessage<Error>(HasSubstr("from 1 to 64")));
    EXPECT_THROW(size.accept(1.5), Error);
    EXPECT_THROW(size.parse("nan"), Error);
    EXPECT_THROW(size.accept(true), Error);
    EXPECT_THROW(mips.accept(std::int64_t{1}), Error);
    EXPECT_THROW(weights.accept(std::vector{2.0}), Error);
}

TEST(Serial, SettingsComeBackAndEveryTruncationIsAnError) {
    const Settings settings{{{"a", true},
                             {"b", std::int64_t{-5}},
                             {"c", 0.25},
                             {"d", std::string(200, 'x')},
                             {"e", std::vector{1.0, 2.0}},
                             {"f", std::vector<std::string>{"", "é"}}}};
    const Bytes bytes = serialize(settings);
    EXPECT_EQ(deserialize<Settings>(bytes), settings);
    for (std::size_t length = 0; length < bytes.size(); ++length) {
        EXPECT_THROW(deserialize<Settings>(ByteView(bytes).first(length)), Error) << length;
    }
}

} // namespace
} // namespace smelt
