#include "fixture.hpp"

namespace smelt::test {
namespace {

struct Mistakes : ProjectTest {
    Mistakes() { touch({"a.png"}); }

    /// Each case is a text for `file`, and how its message goes on after "file:".
    void expect(const std::string& file, std::initializer_list<std::pair<std::string, std::string>> cases) {
        for (const auto& [text, message] : cases) {
            root.write(file, text);
            EXPECT_THAT(mistake(), StartsWith((file + ':').append(message))) << text;
        }
    }
};

TEST_F(Mistakes, AMisspellingGetsItsLineAndTheNearestSpelling) {
    expect("smelt.toml",
           {{"\nsorce = 'x'", "2: unknown key 'sorce'; did you mean 'source'?"},
            {"[[rules]]", "1: unknown key 'rules'; did you mean 'rule'?"},
            {"platforms = ['px']", "1: unknown platform 'px'; did you mean 'pc'?"},
            {"[limits]\nsecond = 1", "2: unknown key 'second'; did you mean 'seconds'?"},
            {"[preset.x]\nlike = 'colour'", "2: unknown preset 'colour'; did you mean 'color'?"},
            {"[preset.x]\nplatform.px.mips = true", "2: unknown platform 'px'; did you mean 'pc'?"},
            {"[platform.x]\nmipmaps = true", "2: unknown key 'mipmaps'; did you mean 'mips'?"},
            {"[[rule]]\nmtach = '*'", "2: unknown key 'mtach'; did you mean 'match'?"},
            {"[[rule]]\nmatch = '*'\ntype = 'textrue'", "3: unknown type 'textrue'; did you mean 'texture'?"},
            {"[[rule]]\nmatch = 'none'\nquality = 'fsat'", "3: quality can't be \"fsat\"; did you mean 'fast'?"}});
    configure("");
    expect("content/x/.smelt.toml", {{"\ninherits = false", "2: unknown key 'inherits'; did you mean 'inherit'?"}});
    write("x/.smelt.toml", "");
    expect("content/a.png.asset", {{"\n\nmaxsize = 4", "3: unknown key 'maxsize'; did you mean 'max_size'?"}});
}

TEST_F(Mistakes, BadSyntaxGetsItsLine) {
    expect("smelt.toml", {{"\nsource = content", "2: bad TOML in "},
                          {"output = 'a'\n\noutput = 'b'", "3: bad TOML in "},
                          {"\n# caf\xe9", "2: this isn't UTF-8 text"},
                          {std::string("\xff\xfe#\0", 4), "1: this text is UTF-16"}});
}

TEST_F(Mistakes, AValueOfTheWrongKindSaysWhatIsWanted) {
    expect("smelt.toml", {{"source = 3", "1: 'source' must be a text in quotes"},
                          {"source = ''", "1: 'source' is empty"},
                          {"platforms = []", "1: 'platforms' must be a list of one or more texts"},
                          {"limits.seconds = 0", "1: 'seconds' must be a number above 0"},
                          {"[rule]\nmatch = '*'", "1: 'rule' must be written [[rule]]"},
                          {"rule = [{match = '*', ignore = 'yes'}]", "1: 'ignore' must be true or false"},
                          {"preset.x.max_size = 0", "1: max_size can't be 0; it takes a whole number from 1"},
                          {"preset.x.max_size = '64'", "1: max_size can't be \"64\"; write it without quotes"},
                          {"preset.x.mips = 'false'", "1: mips can't be \"false\"; write it without quotes"},
                          {"preset.x.mips.pc = true", "1: 'mips' can't be a table"}});
}

TEST_F(Mistakes, FoldersMustExistAndStayApart) {
    expect("smelt.toml", {{"source = 'art'", "1: there is no folder 'art'"},
                          {"output = 'content'", "1: the source folder is inside the output folder"},
                          {"output = '.'", "1: the source folder is inside the output folder"},
                          {"[platform.'../x']", "1: '../x' can't name a platform's folder"}});
}

TEST_F(Mistakes, DefinitionsMustNotContradictThemselves) {
    expect("smelt.toml",
           {{"preset.a.like = 'b'\npreset.b.like = 'a'", "2: `like` goes round in a circle: a -> b -> a"},
            {"platform.a.like = 'a'", "1: `like` goes round in a circle: a -> a"},
            {"[preset.x]\n[preset.X]", "2: preset 'X' is defined twice"},
            {"preset.x = {like = 'color', type = 'copy'}", "1: preset 'x' is for type texture already"},
            {"rule = [{match = '*', type = 'copy', preset = 'data'}]", "1: preset 'data' is for type texture, not"},
            {"rule = [{match = '*', type = 'copy', mips = true}]", "1: unknown key 'mips' for type copy"}});
}

TEST_F(Mistakes, ARuleNeedsOneSoundPattern) {
    expect("smelt.toml", {{"\n[[rule]]\ntype = 'copy'", "2: a rule needs either `match` or `regex`"},
                          {"[[rule]]\nmatch = '*'\nregex = '.*'", "1: a rule needs either `match` or `regex`"},
                          {"[[rule]]\nmatch = '[a'", "2: '[a' opens a ["},
                          {"[[rule]]\nregex = '('", "2: bad pattern"}});
}

TEST_F(Mistakes, CapturesMustExistAndGiveValidValues) {
    expect("smelt.toml", {{"[[rule]]\nregex = '(.*)'\nname = '$2'", "3: there is no $2: the regex has 1 group"},
                          {"[[rule]]\nmatch = '*'\nname = '$1'", "3: there is no $1; only a `regex` captures"},
                          {"[[rule]]\nregex = '(.*).png'\nformat = '$1'", "3: for 'a.png', format can't be \"a\""}});
}

TEST_F(Mistakes, NamesStayInsideAndAreUnique) {
    touch({"b.png"});
    expect("smelt.toml", {{"[[rule]]\nmatch = '*'\nname = '../x'", "3: the name '../x' leads outside"},
                          {"[[rule]]\nmatch = 'a.png'\nname = 'b.png'",
                           "1: the assets made from 'content/a.png' and 'content/b.png' are both named 'b.png'"}});
}

TEST_F(Mistakes, AnAssetOfItsOwnNeedsATypeAndASource) {
    expect("content/tank.asset",
           {{"type = 'texture'", " this asset needs a `source`"}, {"source = 'x.dat'", " this asset needs a `type`"}});
}

TEST_F(Mistakes, AnAssetFileMayHoldOnlyItsOwnTypesSettings) {
    configure("rule = [{match = '*', type = 'copy'}]");
    expect("content/a.png.asset", {{"mips = false", "1: unknown key 'mips' for type copy"}});
}

TEST_F(Mistakes, TwoAssetFilesMayNotShareAnId) {
    touch({"b.png"});
    write("a.png.asset", "id = 'x'");
    expect("content/b.png.asset", {{"id = 'x'", " 'content/a.png.asset' has the id 'x' too"}});
}

} // namespace
} // namespace smelt::test
