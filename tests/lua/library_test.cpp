#include "lua/scripted.hpp"

namespace smelt::test {
namespace {

using Library = Scripted;

TEST_F(Library, PairsAndNextAreSorted) {
    for (const std::string loop : {"pairs(t)", "next, t"}) {
        EXPECT_EQ(value_of("local old, new = {}, {}"
                           "local t = {[new] = 8, b = 5, [true] = 6, a = 4, [10] = 3, [2.5] = 2, [-1] = 1, [old] = 7,"
                           "gone = 0} local text = '' for k, v in " +
                           loop + " do text = text .. v t[k], t.gone = nil end return text .. tostring(next(t))"),
                  "12345678nil");
    }
    EXPECT_EQ(value_of("local t, text = {a = 1, b = 2}, '' for x in next, t do for y in next, t do "
                       "text = text .. x .. y end end return text"),
              "aaabbabb");
    EXPECT_EQ(value_of("for _, v in pairs(setmetatable({}, {__pairs = function() return ipairs{'own'} end})) do "
                       "return v end"),
              "own");
}

TEST_F(Library, SortIsStableAndSurvivesAContradictoryOrder) {
    EXPECT_EQ(value_of("local t = {'bb', 'z', 'aa', 'y', 'ccc', 'x'} table.sort(t, function(a, b) return #a < #b end)"
                       "local u = {3, 1, 2} table.sort(u) local text = table.concat(u) "
                       "table.sort(u, function() return true end) return table.concat(t, ' ') .. text .. #u"),
              "z y x bb aa ccc1233");
}

TEST_F(Library, NothingIsPrintedOnStandardOutput) {
    const std::string prints = "print('one', 1) io.write('two\\n') io.stdout:write('three\\n') os.execute('echo four')";
    processor(prints + " return ''", prints);
    const Result result = build();
    EXPECT_EQ(result.counts(), "1 built");
    EXPECT_THAT(result.err, HasSubstr("one\t1\ntwo\nthree\nfour\none\t1\ntwo\nthree\nfour\n"));
}

TEST_F(Library, TheCountThatGsubReturnsIsNoProduct) {
    EXPECT_EQ(value_of("return inputs[1]:gsub('a', 'o')"), "olpho");
}

TEST_F(Library, JsonComesBackWithSortedKeys) {
    write("art/a.txt",
          "\xef\xbb\xbf"
          R"({"z": [1, null, 2.0, -0.5, true], "e": {}, "l": [], "s": "\u00e9\n", "n": 9007199254740993})");
    EXPECT_EQ(value_of("return json.encode(json.decode(inputs[1]))"),
              R"({"e":{},"l":[],"n":9007199254740993,"s":"é\n","z":[1,null,2.0,-0.5,true]})");
    EXPECT_EQ(value_of("return json.encode({b = {data[1] == json.null}}, 1)", "local data = json.decode('[null]')"),
              "{\n \"b\": [\n  true\n ]\n}");
}

TEST_F(Library, XmlBecomesTablesAndBack) {
    write("art/a.txt", "<?xml version='1.0'?>\r\n<m z='1' a='&lt;é'><!-- no --><t>x<![CDATA[&]]></t><u/></m>");
    EXPECT_EQ(value_of("local m = xml.decode(inputs[1]) return m.name .. m.attributes.a .. m.children[1].text"),
              "m<éx&");
    EXPECT_EQ(value_of("return xml.encode(xml.decode(inputs[1]))"),
              "<m a=\"&lt;é\" z=\"1\">\n  <t>x&amp;</t>\n  <u />\n</m>\n");
}

TEST_F(Library, BadJsonAndXmlAreErrorsThatSayWhy) {
    for (const auto& [call, message] : {
             std::pair{"json.decode('{\\n,')", "bad JSON: parse error at line 2"},
             {"json.decode(('['):rep(100000) .. (']'):rep(100000))", "nested more than"},
             {"json.encode(_G._G.print)", "JSON can't hold a function"},
             {"json.encode({1, nil, 3})", "json.null"},
             {"json.encode('\\255')", "isn't UTF-8"},
             {"json.encode(0/0)", "NaN"},
             {"(function(t) t.t = t return json.encode(t) end){}", "holds itself"},
             {"xml.decode('<a>\\n</b>')", "bad XML at line 2"},
             {"xml.decode('<a/><b/>')", "more than one root"},
             {"xml.decode(('<a>'):rep(100000) .. ('</a>'):rep(100000))", "nested more than"},
             {"xml.encode{name = 'a b'}", "doesn't allow 'a b'"},
         }) {
        EXPECT_THAT(value_of(std::string("return ") + call), HasSubstr(message)) << call;
    }
}

TEST_F(Library, ScriptsAndModulesMayBeSavedInAnyWay) {
    const std::string opening = "\xef\xbb\xbf#!/usr/bin/env lua\r\n";
    write("my lib/é/init.lua", opening + "return [[a\r\nb]]\r\n");
    processor("return text", "package.path = 'my lib/?/init.lua' local text = require 'é'");
    write("smelt.lua", opening + read("smelt.lua") + "\r\n");
    EXPECT_EQ(product(), "a\nb");
    write("smelt.lua", read("smelt.lua") + "error('here')");
    EXPECT_THAT(messages(2), HasSubstr("smelt.lua:3: error: here"));
    write("smelt.lua", std::string("\xff\xfex\0", 4));
    EXPECT_THAT(messages(2), HasSubstr("UTF-16"));
}

} // namespace
} // namespace smelt::test
