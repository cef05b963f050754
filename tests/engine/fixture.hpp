#pragma once

#include "engine/build.hpp"
#include "engine/worker_executor.hpp"
#include "support/files.hpp"

#include <gmock/gmock.h>

namespace smelt::test {

using engine::Status;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using Names = std::vector<std::string>;

/// A project in which every file under src/ that doesn't end in ".inc" is an asset of the script compiler.
struct FakeProject {
    FakeProject();
    FakeProject(const FakeProject&) = delete;

    void write(const std::string& name, std::string_view script) const { folder.write("src/" + name, script); }
    std::string product(const std::string& name) const { return folder.read("game/pc/" + name); }
    Names products() const { return folder.list("game/pc"); }

    /// Returns the tags of the actions that ran, sorted. With names, builds only those.
    Names build(const Names& names = {});
    Names dry_run();

    /// In the last build. An asset that it didn't report was fresh.
    Status status_of(const std::string& name) const;
    std::string reason_for(const std::string& name) const;
    std::string messages_of(const std::string& name) const;

    /// Runs actions in real worker processes, whose tags go unheard.
    void use_workers(engine::WorkerOptions worker = {});

    TempFolder folder;
    engine::Layout layout{folder.path()};
    std::vector<engine::Compiler> compilers;
    Names platforms{"pc"};
    /// If there are any, only these are listed, and other sources become assets on request.
    Names roots;
    /// By platform.
    std::map<std::string, Settings> settings;
    engine::BuildOptions options;
    /// Called as each action passes its tag.
    std::function<void(const std::string&)> during_run;

    engine::Report report;
    /// The tags in the order that they ran.
    Names order;

private:
    Names build_in(engine::Workspace& workspace);
    engine::AssetReport report_of(const std::string& name) const;

    std::mutex mutex_;
};

class Engine : public testing::Test, public FakeProject {};

} // namespace smelt::test
