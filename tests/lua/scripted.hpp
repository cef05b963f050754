#pragma once

#include "cli/harness/scenario.hpp"

namespace smelt::test {

/// A project with smelt.lua alone, which builds art/ into data/.
struct Scripted : Scenario {
    Scripted() {
        remove("smelt.toml");
        write("art/a.txt", "alpha");
        write("art/b.txt", "beta");
    }

    /// Lines keep their numbers.
    void script(const std::string& text) const { write("smelt.lua", "env.input = 'art' env.output = 'data' " + text); }

    /// A script whose one root, a.out, is made from a.txt by a processor with this body, after `before`.
    void processor(const std::string& body, const std::string& before = "") const {
        script(before + " build('*.out'):from('$1.txt'):using(function(asset, inputs) " + body +
               " end) start('a.out')");
    }

    /// Builds, and gives a.out, or else what went wrong.
    std::string product(const Launch& launch = {}) const {
        const Result result = build({}, launch);
        return result.status == 0 ? read("data/a.out") : result.err;
    }

    std::string value_of(const std::string& body, const std::string& before = "") const {
        processor(body, before);
        return product();
    }

    /// Builds, expecting that status, and gives the messages.
    std::string messages(int status) const {
        const Result result = build();
        EXPECT_EQ(result.status, status) << result.err;
        return result.err;
    }
};

} // namespace smelt::test
