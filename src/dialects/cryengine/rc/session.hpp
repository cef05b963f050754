#pragma once

#include "dialects/cryengine/rc/log.hpp"
#include "dialects/cryengine/textures/facts.hpp"
#include "dialects/cryengine/textures/ini.hpp"

namespace smelt::cryengine::rc {

/// A file to compile. Paths are absolute.
struct Source {
    /// What `name` starts from.
    std::string root;
    std::string name;
    /// It was found by a mask such as *.*, so it needn't be of any use.
    bool is_incidental = false;

    std::string path() const;
};

/// What came of one, whether now or in an earlier run.
struct Outcome {
    std::string source;
    std::vector<std::string> products;
    /// The other files that it read.
    std::vector<std::string> inputs;
    std::optional<TextureFacts> texture;
};

/// What all the jobs of one run share.
struct Session {
    std::string folder;
    /// Empty where the built-in presets stand in.
    std::string ini_path;
    Ini ini = Ini::built_in();
    Platform platform;
    Log log;
    std::vector<Outcome> outcomes;
    /// Written by this run.
    std::vector<std::string> created;
};

/// One filespec with its options.
struct Job {
    Session& session;
    std::string filespec;
    /// All but rc.ini's, which the textures weigh for themselves.
    Properties overrides;
    Options options;

    std::string extension_for(const Source& source) const;

    /// What products' names start from.
    std::string target_root(const Source& source) const;
};

} // namespace smelt::cryengine::rc
