#pragma once

#include "agent/harness/agent.hpp"
#include "cli/harness/locations.hpp"

#include <filesystem>

namespace smelt::test {

/// A Source project with one mod, "m". Its studiomdl is the example's stand-in, behind a script that logs each start.
struct Mod : Scenario {
    Mod() {
        write_program("tools/studiomdl", std::string("echo \"$3\" >> runs; cp \"$2/gameinfo.txt\" staged\n"
                                                     "exec python3 ") +
                                             source_path + "/examples/source/tools/stand_in_studiomdl.py \"$@\"");
        set_up("");
    }

    void set_up(const std::string& more) const {
        configure("dialect = 'source'\nstudiomdl = 'tools/studiomdl'\n" + more);
    }

    void write_program(const std::string& name, const std::string& text) const {
        write(name, "#!/bin/sh\n" + text + '\n');
        std::filesystem::permissions(*this / name, std::filesystem::perms::owner_all);
    }

    /// NAME.qc and NAME.smd.
    void write_model(const std::string& name, const std::string& more = "") const {
        write("content/m/src/" + name + ".qc", "$modelname p/" + name + ".mdl\n$body b " + name + '\n' + more);
        write("content/m/src/" + name + ".smd", "version 1\n");
    }

    void write_mca(const std::string& name, const std::string& content, const std::string& game,
                   const std::string& options = "{}") const {
        write("content/m/" + name, R"({"id": ")" + name + R"(", "type": "texture", "contentFiles": [)" + content +
                                       R"(], "gameFiles": [")" + game + R"("], "vtfOptions": )" + options + "}");
    }

    std::filesystem::file_time_type time_of(const std::string& name) const {
        return std::filesystem::last_write_time(*this / name);
    }

    std::string state(const std::string& path) const { return smelt({"status", "--json", path}).at("/assets/0/state"); }
};

} // namespace smelt::test
