// The kernel queues an event before the call that caused it returns, so nothing here waits.

#include "os/file_clock.hpp"
#include "os/watcher.hpp"
#include "support/files.hpp"

#include <gmock/gmock.h>

#include <filesystem>
#include <fstream>

namespace smelt::os {
namespace {

using namespace testing;
namespace fs = std::filesystem;

struct Watching : Test, test::TempFolder {
    Watching() {
        write("art/props/a.png", "a");
        watcher.watch_tree(*this / "art");
    }

    std::vector<std::string> changed() {
        std::vector<std::string> names;
        for (const auto& entry : watcher.take().paths) names.push_back(entry.first.substr(path().size() + 1));
        return names;
    }

    std::vector<std::string> changed_by_writing(const std::string& name) {
        changed();
        write(name, "edited");
        return changed();
    }

    Watcher watcher{path()};
};

TEST_F(Watching, AnEditIsReportedOnceAndReadingNever) {
    EXPECT_THAT(changed_by_writing("art/props/a.png"), ElementsAre("art/props/a.png"));
    read("art/props/a.png");
    EXPECT_THAT(changed(), IsEmpty());
    EXPECT_THAT(changed_by_writing("beside.txt"), IsEmpty());
}

TEST_F(Watching, NewAndMovedFoldersAreFollowed) {
    write("art/new/deep/b.png", "b");
    EXPECT_THAT(changed(), ElementsAre("art/new"));
    EXPECT_THAT(changed_by_writing("art/new/deep/b.png"), ElementsAre("art/new/deep/b.png"));
    rename("art/new", "art/props/moved");
    EXPECT_THAT(changed_by_writing("art/props/moved/deep/b.png"), ElementsAre("art/props/moved/deep/b.png"));
    rename("art/props", "away");
    EXPECT_THAT(changed(), ElementsAre("art/props"));
    EXPECT_THAT(changed_by_writing("away/moved/deep/b.png"), IsEmpty());
}

TEST_F(Watching, ATreeIsFollowedWhenItIsReplaced) {
    fs::remove_all(*this / "art");
    EXPECT_THAT(changed(), Contains("art"));
    write("art/props/a.png", "again");
    EXPECT_THAT(changed_by_writing("art/props/a.png"), ElementsAre("art/props/a.png"));
}

TEST_F(Watching, AFileSavedByRenameIsStillWatched) {
    write("smelt.lua", "");
    watcher.watch_file(*this / "smelt.lua");
    for (int save = 0; save < 2; ++save) {
        write("new", "");
        rename("smelt.lua", "old");
        rename("new", "smelt.lua");
        EXPECT_THAT(changed(), ElementsAre("smelt.lua"));
    }
}

TEST_F(Watching, AFileIsAwaitedInFoldersThatDontExistYet) {
    watcher.watch_file(*this / "lib/lua/m.lua");
    fs::create_directory(*this / "lib");
    EXPECT_THAT(changed(), ElementsAre("lib"));
    write("lib/lua/other.lua", "");
    EXPECT_THAT(changed_by_writing("lib/lua/M.lua"), ElementsAre("lib/lua/M.lua"));
    rename("lib", "gone");
    EXPECT_THAT(changed(), ElementsAre("lib"));
}

TEST_F(Watching, LinksAreFollowedAndLoopsAreNot) {
    write("shared/b.png", "b");
    write("single.png", "c");
    fs::create_symlink("../shared", *this / "art/linked");
    fs::create_symlink("../single.png", *this / "art/c.png");
    fs::create_symlink(".", *this / "shared/loop");
    fs::create_symlink("self", *this / "art/self");
    EXPECT_THAT(changed_by_writing("shared/b.png"), ElementsAre("art/linked/b.png"));
    EXPECT_THAT(changed_by_writing("single.png"), ElementsAre("art/c.png", "single.png"));
}

TEST_F(Watching, ALinkIsFollowedOnceItsLoopIsBroken) {
    for (const char* file : {"art/b/b.png", "art/c/c.png"}) write(file, "");
    fs::create_symlink("..", *this / "art/c/up");
    fs::create_symlink("../c", *this / "art/b/c");
    fs::create_symlink("../b", *this / "art/props/b");
    EXPECT_THAT(changed_by_writing("art/c/c.png"), UnorderedElementsAre("art/c/c.png", "art/b/c/c.png"));
    fs::remove(*this / "art/c/up");
    EXPECT_THAT(changed_by_writing("art/c/c.png"), Contains("art/props/b/c/c.png"));
}

TEST_F(Watching, HiddenFoldersAreNotEntered) {
    write("art/.git/index", "");
    EXPECT_THAT(changed_by_writing("art/.git/index"), IsEmpty());
}

TEST_F(Watching, AFileIsUnfinishedUntilItIsClosed) {
    const std::string file = *this / "art/props/a.png";
    std::ofstream stream(file);
    stream << "half" << std::flush;
    EXPECT_TRUE(watcher.take().paths.at(file).unfinished);
    stream.close();
    const Change change = watcher.take().paths.at(file);
    EXPECT_FALSE(change.unfinished || change.structural);
}

TEST_F(Watching, WhatChangedJustBeforeItsWatchIsReported) {
    const std::int64_t start = file_clock_ns();
    write("late/a.png", "");
    write("late.lua", "");
    watcher.watch_tree(*this / "late", start);
    watcher.watch_file(*this / "late.lua", start);
    EXPECT_THAT(changed(), IsSupersetOf({"late.lua", "late/a.png"}));
}

TEST_F(Watching, LostEventsAreReportedAndWatchingGoesOn) {
    int capacity = 0;
    std::ifstream("/proc/sys/fs/inotify/max_queued_events") >> capacity;
    if (capacity == 0 || capacity > 100'000) GTEST_SKIP() << "the queue is too long to fill";
    std::ofstream one(*this / "art/1"), two(*this / "art/2");
    for (int i = 0; i <= capacity; ++i) (i % 2 == 0 ? one : two) << 'x' << std::flush;
    write("art/unseen/b.png", "b");
    EXPECT_TRUE(watcher.take().overflowed);
    EXPECT_THAT(changed_by_writing("art/unseen/b.png"), ElementsAre("art/unseen/b.png"));
}

} // namespace
} // namespace smelt::os
