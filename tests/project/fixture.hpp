#pragma once

#include "project/scan.hpp"
#include "support/files.hpp"

#include <gmock/gmock.h>

namespace smelt::test {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

/// A project on disk. Each question reads and scans it afresh.
class ProjectTest : public testing::Test {
protected:
    ProjectTest() { configure(""); }

    void configure(std::string_view toml) const { root.write("smelt.toml", toml); }

    /// These take names relative to content/. A scan opens no source, so sources are empty.
    void write(const std::string& name, std::string_view text) const { root.write("content/" + name, text); }
    void touch(std::initializer_list<std::string> names) const;

    const project::Config& config();
    const project::Inventory& scan();

    /// Sorted.
    std::vector<std::string> names();
    const engine::Asset& asset(const std::string& name);
    std::string type_of(const std::string& name);
    std::string preset_of(const std::string& name);
    std::string product_of(const std::string& name);

    /// An effective setting, as TOML spells it but without quotes.
    std::string setting(const std::string& name, const std::string& key, const std::string& platform = "pc");

    /// "file:line: message" for the mistake that stops the scan; empty if there is none.
    std::string mistake();

    /// "file: message" for each warning.
    std::vector<std::string> warnings();

    TempFolder root;
    /// The arguments of `--set`.
    std::vector<std::string> assignments;

private:
    std::optional<project::Config> config_;
    project::Inventory inventory_;
};

} // namespace smelt::test
