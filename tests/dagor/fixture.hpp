#pragma once

#include "agent/harness/agent.hpp"

namespace smelt::test {

/// A Dagor project whose base is art/, with a rule for PNG files at the top.
struct Dagor : Scenario {
    Dagor() {
        remove("smelt.toml");
        set_export("");
        write("art/.folder.blk", textures_with("fmt:t=DXT1"));
    }

    void set_export(const std::string& more) const {
        write("application.blk",
              "assets{\n base:t=\"art\"\n"
              "types{ type:t=tex; type:t=rendInst; type:t=dynModel; type:t=fx; type:t=prefab; type:t=probe }\n"
              "export{ types{ type:t=tex; type:t=rendInst; type:t=dynModel; type:t=fx; type:t=probe }\n" +
                  more + "\n}}");
    }

    static std::string rule(const std::string& body) { return "virtual_res_blk{\n" + body + "\n}\n"; }

    static std::string textures_with(const std::string& contents, const std::string& more = "") {
        return rule(R"(find:t="^(.*)\.png$"; className:t=tex; )" + more + "\ncontents{ convert:b=yes\n" + contents +
                    "\n}");
    }

    void add_images(const Words& paths) const {
        for (const std::string& path : paths) write("art/" + path, noise_png(static_cast<int>(path.size() + path[0])));
    }

    std::string dump(const std::string& product, const std::string& pointer) const {
        return smelt({"dump", "--json", "game/" + product}).at(pointer);
    }

    /// The names of the assets that a build didn't find fresh.
    Words rebuilt(const Words& words = {}) const {
        const Result result = build(words);
        EXPECT_EQ(result.status, 0) << result.err;
        return result.each("name");
    }
};

} // namespace smelt::test
