#include "base/error.hpp"
#include "os/files.hpp"
#include "os/folders.hpp"
#include "support/files.hpp"

#include <gmock/gmock.h>
#include <sys/stat.h>

#include <chrono>

namespace smelt::os {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::ThrowsMessage;

TEST(StagedFile, AppearsOnlyWhenCommitted) {
    const test::TempFolder folder;
    {
        const StagedFile dropped(folder.path(), as_bytes("never"));
    }
    EXPECT_THAT(folder.list("."), IsEmpty());

    StagedFile(folder / "staging", as_bytes("whole")).commit(folder / "new/folder/file");
    EXPECT_THAT(folder.list("."), ElementsAre("new/folder/file"));
    EXPECT_EQ(folder.read("new/folder/file"), "whole");
}

TEST(StagedFile, AWriteInTheSameTickStillChangesTheStamp) {
    const test::TempFolder folder;
    for (int round = 0; round < 50; ++round) {
        const FileStamp stamp = StagedFile(folder.path(), as_bytes("one")).commit(folder / "file");
        ASSERT_EQ(stamp_of(folder / "file"), stamp);
        folder.write("file", "two");
        ASSERT_NE(stamp_of(folder / "file")->modified_ns, stamp.modified_ns);
    }
}

TEST(FileStamp, IsTrustedOnlyOnceTheClockHasMovedOn) {
    using namespace std::chrono;
    const std::int64_t now = nanoseconds(system_clock::now().time_since_epoch()).count() | 1;
    const std::int64_t hour = nanoseconds(1h).count();
    const auto is_trusted = [](std::int64_t modified, std::int64_t changed) {
        return FileStamp{1, 1, modified, changed}.if_settled() != FileStamp{};
    };
    EXPECT_TRUE(is_trusted(now - hour, now - hour));
    EXPECT_TRUE(is_trusted(now + hour, now - hour));
    EXPECT_FALSE(is_trusted(now - hour, now + hour));
}

TEST(InputFile, RefusesANamedPipeInsteadOfWaiting) {
    const test::TempFolder folder;
    ASSERT_EQ(mkfifo((folder / "pipe").c_str(), 0600), 0);
    EXPECT_THAT([&] { read_file(folder / "pipe"); }, ThrowsMessage<Error>(HasSubstr("not a regular file")));
}

TEST(FindFile, IgnoresLetterCaseUnlessThatIsAmbiguous) {
    const test::TempFolder folder;
    for (const char* name : {"base/É.txt", "twin", "TWIN"}) folder.write(name, "");
    EXPECT_EQ(find_file(folder.path(), "Base/e\u0301.TXT"), "base/É.txt");
    EXPECT_EQ(find_file(folder.path(), "TWIN"), "TWIN");
    EXPECT_EQ(find_file(folder.path(), "base"), std::nullopt);
    EXPECT_THAT([&] { find_file(folder.path(), "Twin"); }, ThrowsMessage<Error>(HasSubstr("'TWIN' or 'twin'")));
}

} // namespace
} // namespace smelt::os
