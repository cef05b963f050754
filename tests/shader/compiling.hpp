#pragma once

// Drives the shader compiler as the engine does, so that tests speak in settings.

#include "base/error.hpp"
#include "cli/harness/result.hpp"

#include <gmock/gmock.h>

#include <map>

namespace smelt::test {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::StartsWith;

/// Files by their path from the shader's folder, or from "//content".
using Neighbours = std::map<std::string, std::string>;

struct Compiled {
    /// In the order that they were emitted.
    Words names;
    std::map<std::string, std::string> products;
    /// Every path that was looked for, in order.
    Words reads;
    std::vector<Diagnostic> warnings;

    const std::string& first() const { return products.at(names.at(0)); }

    /// A value in the first product's reflection, by JSON pointer.
    std::string at(const std::string& pointer) const;
};

/// `settings` are as `--set` takes them, with spaces between. `reflect` is on unless they say otherwise.
Compiled compile(const std::string& name, const std::string& source, const std::string& settings = "",
                 const Neighbours& neighbours = {});

/// "file:line: message", where the shader's own file is empty.
std::string error_compiling(const std::string& name, const std::string& source, const std::string& settings = "",
                            const Neighbours& neighbours = {});

/// Nothing if Khronos's `tool` accepts `contents` as a file called `name`; otherwise what it printed.
std::string objections(const std::string& tool, const std::string& name, const std::string& contents);

/// A fragment shader that writes `color`, with `lines` from its second line on.
std::string fragment(const std::string& lines, const std::string& color = "vec4(1)");

} // namespace smelt::test
