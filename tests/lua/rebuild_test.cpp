// What reaches a worker, and exactly which edits rebuild it.

#include "lua/scripted.hpp"

namespace smelt::test {
namespace {

struct Edits : Scripted {
    Edits() {
        write("lib/used.lua", "return {tag = function() return 'tag' end}");
        write("lib/other.lua", "return {tag = function() return 'other' end}");
        script(R"lua(
local used, other = require 'lib.used', require 'lib.other'
local settings = {depth = {level = 1}}
suffix = 'global'
unrelated = 'idle'
function string.shout(text) return text .. '!' end
local function helper(text) return text:shout() .. suffix end
local function first(asset, inputs)
  local text = helper(inputs[1])
  return text .. settings.depth.level .. used.tag() .. (asset.unrelated or '')
end
local function second(asset, inputs) return inputs[1] .. other.tag() .. 'second' end
build('a.out'):from('a.txt'):using(first):run('head', {'-c', '99', '$(Input)'}, {capture_output = true})
build('b.out'):from('b.txt'):using(second)
start('a.out', 'b.out'))lua");
    }

    void SetUp() override { ASSERT_EQ(product(), "alpha!global1tag"); }

    /// The assets that aren't fresh afterwards.
    Words edit(const std::string& before, const std::string& after, const std::string& file = "smelt.lua") const {
        std::string text = read(file);
        write(file, text.replace(text.find(before), before.size(), after));
        const Result result = build();
        EXPECT_EQ(result.status, 0) << result.err;
        return result.each("name");
    }
};

TEST_F(Edits, ThatChangeNoBehaviourRebuildNothing) {
    EXPECT_THAT(edit("local settings", "-- a comment\n\nlocal spare = {}\nlocal settings"), IsEmpty());
    EXPECT_THAT(edit("  local text = helper(inputs[1])\n  return text", "local t = helper(inputs[1]) return t"),
                IsEmpty());
    EXPECT_THAT(edit("'idle'", "coroutine.create(print)"), IsEmpty());
    EXPECT_THAT(edit("return", "-- a comment\nreturn", "lib/used.lua"), IsEmpty());
    EXPECT_THAT(edit("start(", "build('c.out'):from('a.txt') start('c.out') start("), ElementsAre("c.out"));
}

TEST_F(Edits, RebuildWhatReachesThem) {
    EXPECT_THAT(edit("'second'", "'2nd'"), ElementsAre("b.out"));
    EXPECT_THAT(edit("() .. suffix", "() .. '-' .. suffix"), ElementsAre("a.out"));
    EXPECT_THAT(edit("level = 1", "level = 1.0"), ElementsAre("a.out"));
    EXPECT_THAT(edit("'global'", "'G'"), ElementsAre("a.out"));
    EXPECT_THAT(edit("'tag'", "'T'", "lib/used.lua"), ElementsAre("a.out"));
    EXPECT_THAT(edit("'other'", "'O'", "lib/other.lua"), ElementsAre("b.out"));
    EXPECT_THAT(edit("'!'", "'?'"), ElementsAre("a.out", "b.out"));
    EXPECT_EQ(read("data/a.out"), "alpha?-G1.0T");
    EXPECT_THAT(edit("'99'", "'3'"), ElementsAre("a.out"));
    EXPECT_EQ(read("data/a.out"), "alp");
}

TEST_F(Edits, AreExplainedByTheirStage) {
    std::string text = read("smelt.lua");
    write("smelt.lua", text.replace(text.find("'99'"), 4, "'5'"));
    EXPECT_THAT(smelt({"explain", "a.out"}).out, HasSubstr("stage 3 from \"run head -c 99"));
}

using Processor = Scripted;

TEST_F(Processor, KeepsCyclesMetatablesAndSharedVariables) {
    EXPECT_EQ(value_of("bump() bump() return count() .. ring.next.next.name .. object.missing .. keyed[ring] .. "
                       "upper('x') .. table.twice(2)",
                       "local n = 5 local function bump() n = n + 1 end local function count() return n end "
                       "local ring = {name = 'ring'} ring.next = {next = ring} local keyed = {[ring] = 'key'}"
                       "local object = setmetatable({}, {__index = function(_, key) return key end})"
                       "local upper = string.upper function table.twice(x) return 2 * x end"),
              "7ringmissingkeyX4");
}

TEST_F(Processor, ReachesAChainOfAnyLength) {
    EXPECT_EQ(value_of("local n, at = 0, head while at do n, at = n + 1, at[1] end return tostring(n)",
                       "local head for _ = 1, 50000 do head = {head} end"),
              "50000");
}

TEST_F(Processor, StartsAfreshForEachAsset) {
    processor("calls = calls + 1 seen = (seen or 0) + 1 return calls .. seen .. math.random(1000000)",
              "local calls = 0 start('b.out')");
    EXPECT_EQ(build({"-j", "1"}).counts(), "2 built");
    EXPECT_THAT(read("data/a.out"), StartsWith("11"));
    EXPECT_EQ(read("data/b.out"), read("data/a.out"));
}

TEST_F(Processor, SharingATableWithAnotherStageDiffersFromCopyingIt) {
    for (const auto& [second, expected] : {std::pair{"one", "set"}, {"{}", "nil"}}) {
        script(std::string("local one = {} local two = ") + second +
               " build('a.out'):from('a.txt'):using(function() one.x = 'set' return '' end)"
               ":using(function() return tostring(two.x) end) start('a.out')");
        EXPECT_EQ(product(), expected);
    }
}

TEST_F(Processor, SeesGlobalsThatItDoesNotName) {
    write("late.lua", "return hidden");
    for (const char* body : {"return _G['hid' .. 'den']", "return load('return hidden')()", "return require('late')",
                             "local e = _ENV return e.hidden", "return dofile('late.lua')"}) {
        EXPECT_EQ(value_of(body, "hidden = 'one' rule = build('x'):from('x')"), "one") << body;
        EXPECT_EQ(value_of(body, "hidden = 'two' rule = build('x'):from('x')"), "two") << body;
    }
}

TEST_F(Processor, DependsOnTheFilesThatItReads) {
    for (const char* body :
         {"return require('note')", "return loadfile('note.lua')()", "return io.open('note.lua'):read('a')",
          "return io.lines('note.lua')()", "return asset:read('//note.lua')", "return asset:read('../note.lua')"}) {
        for (const std::string word : {"one", "two"}) {
            write("note.lua", "return '" + word + "'");
            EXPECT_THAT(value_of(body), testing::AnyOf(word, "return '" + word + "'")) << body;
        }
    }
}

TEST_F(Processor, ReadsBesideTheSourceAndThenThroughTheResolver) {
    processor("local text, why = asset:read('note') return text or why", "env.resolver = resolvers.flatten()");
    EXPECT_THAT(product(), HasSubstr("there is no file 'note'"));
    write("art/far/note", "far");
    EXPECT_EQ(product(), "far");
    write("art/note", "near");
    EXPECT_EQ(product(), "near");
}

TEST_F(Processor, DependsOnTheVariablesThatItLooksAt) {
    processor("return os.getenv('FLAVOUR') or 'unset'");
    EXPECT_EQ(product(), "unset");
    EXPECT_EQ(product({.environment = {{"FLAVOUR", "mint"}}}), "mint");
}

TEST_F(Processor, EmbedsEvenUnderPcallAndInACoroutine) {
    processor("return coroutine.wrap(function() local _, text = pcall(asset.embed, asset, 'b.part') return text end)()",
              "build('*.part'):from('$1.txt'):using(function(_, inputs) return inputs[1]:upper() end)");
    EXPECT_EQ(product(), "BETA");
    EXPECT_FALSE(has("data/b.part"));
    write("art/b.txt", "gamma");
    EXPECT_EQ(product(), "GAMMA");
}

TEST_F(Processor, WarningsStayWithTheAsset) {
    processor("asset:warn('too plain') return ''");
    for (int run = 0; run < 2; ++run) EXPECT_THAT(messages(0), HasSubstr("art/a.txt: warning: too plain"));
}

} // namespace
} // namespace smelt::test
