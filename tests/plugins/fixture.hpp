#pragma once

#include "cli/harness/scenario.hpp"
#include "plugins/locations.hpp"

namespace smelt::test {

struct PluginProject : Scenario {
    /// Copies a sample to lib/NAME.so.
    void copy_sample(const std::string& name) const {
        write("lib/" + name + ".so", load(samples_path + ('/' + name) + ".so"));
    }

    /// Makes a sample the project's plugin, with `rest` after it in smelt.toml.
    void use(const std::string& name, const std::string& rest = {}) const {
        copy_sample(name);
        configure("plugins = ['lib/" + name + ".so']\n" + rest);
    }

    /// Gives a library other bytes and the same behaviour.
    void rebuild(const std::string& name) const { write("lib/" + name + ".so", read("lib/" + name + ".so") + '\0'); }
};

} // namespace smelt::test
