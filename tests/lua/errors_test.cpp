#include "lua/scripted.hpp"

#include <csignal>

namespace smelt::test {
namespace {

using Errors = Scripted;

TEST_F(Errors, InAProcessorShowTheLineAndFailOneAsset) {
    processor("if asset.name == 'b.out' then\n\nreturn inputs[2].x end return ''", "start('b.out')");
    const Result result = build();
    EXPECT_EQ(result.counts(), "1 built, 1 failed");
    EXPECT_EQ(result.at("/assets/0/diagnostics/0/file"), "smelt.lua");
    EXPECT_EQ(result.at("/assets/0/diagnostics/0/line"), "3");
    EXPECT_THAT(result.at("/assets/0/diagnostics/0/message"), StartsWith("attempt to index a nil value"));

    write("smelt.lua", "\n" + read("smelt.lua"));
    EXPECT_THAT(messages(1), HasSubstr("smelt.lua:4: error: attempt"));
}

TEST_F(Errors, InAModuleShowItsWholePath) {
    const std::string folder(70, 'm');
    write(folder + "/fail.lua", "return function()\nerror('no good') end");
    EXPECT_THAT(value_of("fail()", "local fail = require '" + folder + ".fail'"),
                HasSubstr(folder + "/fail.lua:2: error: no good"));
}

TEST_F(Errors, OfEveryKindInAProcessorAreExplained) {
    write("broken.lua", "\n\nx = = 1");
    for (const auto& [body, message] : {
             std::pair{"\nreturn nil", "smelt.lua:1: error: the processor returned nothing"},
             {"return nil, 'too dull'", "smelt.lua:1: error: too dull"},
             {"return 'a', 'b'", "the last stage gives 2 values for 1 output"},
             {"return {x = 1}", "needs strings, but a processor returned a table"},
             {"\nerror({})", "smelt.lua:2: error: the script raised an error that is a table"},
             {"\nerror('bare', 0)", "smelt.lua:2: error: bare"},
             {"coroutine.wrap(function()\nerror('inner') end)()", "smelt.lua:2: error: inner"},
             {"local function f() return 1 + f() end return f()", "smelt.lua:1: error: stack overflow"},
             {"require 'broken'", "broken.lua:3: error: unexpected symbol"},
             {"\nasset.start('b.out')", "smelt.lua:2: error: start is a method of the asset"},
             {"start('b.out')", "call asset:start()"},
             {"os.exit(0)", "can't call os.exit"},
         }) {
        processor(body);
        EXPECT_THAT(messages(1), HasSubstr(message));
    }
}

TEST_F(Errors, AtTheTopLevelStopTheBuild) {
    for (const auto& [line, message] : {
             std::pair{"x = = 1", "unexpected symbol"},
             {"env.ouput = 'x'", "unknown key of env 'ouput'; did you mean 'output'?"},
             {"env.time_limit = 0", "env.time_limit must be above 0"},
             {"env.resolver = 'flat'", "env.resolver must be a function"},
             {"require 'absent'", "there is no module 'absent'; looked for 'absent.lua'"},
             {"start(nil)", "the name given to start() must be a string, not nil"},
             {"while true do build('*') end", "there are more than 100000 rules"},
             {"build('/(/')", "bad pattern"},
             {"build('*')", "the rule for '*' has no stages"},
             {"build('*'):form('x')", "unknown stage 'form'"},
             {"build('*').from('x')", "from is a method of a rule"},
             {"build('*'):from('$2')", "'$2' uses $2, but the pattern '*' has 1 capture"},
             {"build('*'):using(print):from('x')", "from() must be the first stage"},
             {"build('*'):using(typo)", "the processor given to using() must be a function, not nil"},
             {"build('*'):run('cc', '-o x', 'x')", "run() takes the program's arguments as a list"},
             {"build('*'):run('cc', {})", "run() names no output"},
             {"build('*'):run('cc', {}, 'x', {depfil = 'x'})", "unknown option of run() 'depfil'"},
             {"build('*'):compile('textur')", "unknown type 'textur'"},
             {"build('*'):compile('texture', {formt = 'bc7'})", "unknown"},
             {"local job = {coroutine.create(print)} build('*'):using(function() return job end)",
              "the processor reaches a coroutine through the variable 'job'"},
         }) {
        script(std::string("\n") + line);
        EXPECT_THAT(messages(2), HasSubstr(std::string("smelt.lua:2: error: ") + message));
    }
}

TEST_F(Errors, InAResolverFailOneAsset) {
    script("env.resolver = function(name) if name == 'b.txt' then\nerror('not b') end return name == 'a.txt' and name "
           "end build('*.out'):from('$1.txt') start('a.out', 'b.out', 'c.out')");
    const Result result = build();
    EXPECT_EQ(result.counts(), "1 built, 2 failed");
    EXPECT_THAT(result.err, HasSubstr("smelt.lua:2: error: not b"));
    EXPECT_THAT(result.err, HasSubstr("the resolver gives no path for 'c.txt'"));
}

TEST_F(Errors, AnEndlessLoopHitsTheTimeLimitWhateverCatchesIt) {
    const std::string spin = "env.time_limit = 0.2 local function spin()\nwhile true do end\nend ";
    const char* message = "smelt.lua:2: error: the script ran past its time limit of 0.2 s";
    for (const char* loop : {"spin()", "while true do pcall(spin) end", "while true do xpcall(spin, spin) end",
                             "while true do coroutine.resume(coroutine.create(spin)) end"}) {
        script(spin + loop);
        EXPECT_THAT(messages(2), HasSubstr(message)) << loop;
        processor(loop, spin);
        EXPECT_THAT(messages(1), HasSubstr(message)) << loop;
    }
    script(spin + "env.resolver = function(name) return name == 'b.txt' and name or spin() end "
                  "build('*.out'):from('$1.txt') start('a.out', 'b.out')");
    EXPECT_THAT(messages(1), HasSubstr(message));
    EXPECT_EQ(read("data/b.out"), "beta");
}

TEST_F(Errors, TheProjectsLimitHoldsWhereTheScriptSetsNone) {
    configure("limits.seconds = 1");
    EXPECT_THAT(value_of("while true do end"),
                HasSubstr("smelt.lua:1: error: the script ran past its time limit of 1 s"));
}

TEST_F(Errors, CtrlCStopsALoopAtTheTopLevel) {
    script("env.time_limit = 1000 print('spinning') while true do pcall(function() while true do end end) end");
    SmeltProcess process(path(), {"build"});
    process.wait_for("spinning");
    process.send(SIGINT);
    EXPECT_THAT(process.finish().status, testing::AnyOf(-SIGINT, 128 + SIGINT));
}

} // namespace
} // namespace smelt::test
