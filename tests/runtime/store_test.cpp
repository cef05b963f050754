#include "pack/reader.hpp"
#include "pack/writer.hpp"
#include "runtime/packs.hpp"

#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/resource.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

namespace smelt::test {
namespace {

using testing::ElementsAre;

const std::string missing = "there is no such product";
constexpr std::uint64_t beyond_4_gb = (5ULL << 30) + 16;

struct Store : testing::Test, TempFolder {
    const Files files{{"empty", ""},
                      {"long", std::string(9 << 20, 'a') + random_text(1000, 2)},
                      {"props/é b.bin", random_text(1000, 1)},
                      {"text", std::string(5000, 't')}};

    void expect_files(const rt::Store& store) const {
        for (const auto& [name, text] : files) EXPECT_TRUE(text_of(store, name) == text) << name;
        EXPECT_EQ(text_of(store, "TEXT"), missing);
        std::string part(600, '\0');
        ASSERT_EQ(smelt_read(store.get(), "long", (9 << 20) - 100, part.data(), part.size()).code, SMELT_OK);
        EXPECT_EQ(part, files.at("long").substr((9 << 20) - 100, 600));
        EXPECT_EQ(smelt_read(store.get(), "text", 4500, part.data(), part.size()).code, SMELT_TRUNCATED);
        EXPECT_EQ(smelt_verify(store.get()).code, SMELT_OK);
    }

    void write_at(const std::string& name, std::uint64_t offset, std::string_view bytes) const {
        if (!has(name)) write(name, "");
        std::fstream(*this / name).seekp(static_cast<std::streamoff>(offset)) << bytes;
    }

    static std::vector<std::string> listed(const rt::Store& store) {
        std::vector<std::string> names;
        smelt_list(
            store.get(),
            [](void* all, const SmeltEntry* one) { static_cast<decltype(names)*>(all)->emplace_back(one->name); },
            &names);
        std::ranges::sort(names);
        return names;
    }
};

TEST_F(Store, GivesTheSameFromAPathMemoryADescriptorAReaderOrAFolder) {
    const std::string path = make_pack(*this, "a.pack", files), bytes = read("a.pack");
    for (const auto& [name, text] : files) write("loose/" + name, text);
    write_at("archive", beyond_4_gb + 4, bytes);
    CountingReader counter;
    const SmeltFileReader reader = counter.reader();
    {
        std::array<rt::Store, 6> stores{rt::Store(),
                                        rt::Store(),
                                        rt::Store(),
                                        rt::Store(),
                                        rt::Store(nullptr, &reader),
                                        rt::Store(nullptr, &reader)};
        const int descriptor = open((*this / "archive").c_str(), O_RDONLY);
        for (const SmeltStatus status :
             {stores[0].mount_pack(path.c_str()), smelt_mount_memory(stores[1].get(), bytes.data(), bytes.size()),
              smelt_mount_descriptor(stores[2].get(), descriptor, beyond_4_gb + 4, bytes.size()),
              stores[3].mount_folder((*this / "loose").c_str()), stores[4].mount_pack(path.c_str()),
              stores[5].mount_folder((*this / "loose").c_str())}) {
            ASSERT_EQ(status.code, SMELT_OK) << status.message;
        }
        close(descriptor);
        for (const rt::Store& store : stores) expect_files(store);
        EXPECT_EQ(reinterpret_cast<std::uintptr_t>(stores[2].bytes("props/é b.bin")->bytes) % 16, 0);
        EXPECT_EQ(text_of(stores[3], "../a.pack"), missing);
    }
    EXPECT_GT(counter.bytes_read, 9 << 20);
    EXPECT_EQ(counter.open_files, 0);
}

TEST_F(Store, LendsRawEntriesInPlaceAndKnowsTypesIdsAndDependencies) {
    make_pack(*this, "a.pack", files);
    const Bytes bytes = load(*this / "a.pack");
    const rt::Store store;
    smelt_mount_memory(store.get(), bytes.data(), bytes.size());
    SmeltEntry entry;
    ASSERT_EQ(smelt_find_id(store.get(), "id:props/é b.bin", &entry).code, SMELT_OK);
    EXPECT_STREQ(entry.type, "data");
    EXPECT_EQ(entry.size, 1000);
    EXPECT_THAT(pack::dependencies_of(entry), ElementsAre("x", "y/z"));
    SmeltBlob blob;
    smelt_load(store.get(), entry.name, &blob);
    EXPECT_EQ(blob.bytes, bytes.data() + as_text(bytes).find(files.at(entry.name)));
    EXPECT_EQ(smelt_find_id(store.get(), "text", &entry).code, SMELT_NOT_FOUND);
}

TEST_F(Store, FindsEachOfManyEntries) {
    Files many;
    for (int i = 0; i < 3000; ++i) many["a/" + std::to_string(i)] = std::to_string(i % 2000);
    rt::Store store;
    store.mount_pack(make_pack(*this, "a.pack", many).c_str());
    for (const auto& [name, text] : many) ASSERT_EQ(text_of(store, name), text);
    EXPECT_EQ(listed(store).size(), many.size());
}

TEST_F(Store, PatchesChangeAddAndRemoveWithinTheirOwnPack) {
    const Files first{{"kept", "1"}, {"changed", "1"}, {"gone", "1"}, {"moved", "1"}},
        second{{"kept", "1"}, {"changed", "2"}, {"new", "2"}};
    make_pack(*this, "1.pack", first);
    make_pack(*this, "2.pack", second);
    const std::string other = make_pack(*this, "other.pack", {{"moved", "2"}}),
                      patch = make_pack(*this, "2.patch.pack", second, "1.pack");
    rt::Store store;
    store.mount_pack(other.c_str());
    EXPECT_EQ(store.mount_pack(patch.c_str()).code, SMELT_MISMATCH);
    store.mount_pack((*this / "1.pack").c_str());
    ASSERT_EQ(store.mount_pack(patch.c_str()).code, SMELT_OK);
    EXPECT_THAT(listed(store), ElementsAre("changed", "kept", "moved", "new"));
    EXPECT_EQ(text_of(store, "changed") + text_of(store, "kept") + text_of(store, "moved"), "212");
    SmeltEntry entry;
    EXPECT_EQ(smelt_find_id(store.get(), "id:gone", &entry).code, SMELT_NOT_FOUND);

    ASSERT_EQ(store.mount_pack(make_pack(*this, "3.patch.pack", {{"gone", "3"}, {"new", "2"}}, "2.pack").c_str()).code,
              SMELT_OK);
    EXPECT_THAT(listed(store), ElementsAre("gone", "moved", "new"));
    write("loose/new", "edited");
    store.mount_folder((*this / "loose").c_str());
    EXPECT_EQ(text_of(store, "new"), "edited");
}

TEST_F(Store, ADamagedEntryFailsAloneAndWhenItIsUsed) {
    make_pack(*this, "a.pack", files);
    write_at("a.pack", read("a.pack").find(files.at("props/é b.bin")) + 7, "!!");
    rt::Store store;
    ASSERT_EQ(store.mount_pack((*this / "a.pack").c_str()).code, SMELT_OK);
    EXPECT_EQ(store.bytes("props/é b.bin").status().code, SMELT_CORRUPT);
    EXPECT_EQ(text_of(store, "text"), files.at("text"));
    EXPECT_EQ(smelt_verify(store.get()).code, SMELT_CORRUPT);
}

TEST_F(Store, SurvivesEachAllocationFailing) {
    const std::string path = make_pack(*this, "a.pack", files);
    struct Budget {
        int left, held = 0;
    };
    bool has_loaded = false;
    for (int allowed = 0; !has_loaded; ++allowed) {
        ASSERT_LT(allowed, 20);
        Budget budget{allowed};
        const auto allocate = [](void* user, std::size_t size) {
            return static_cast<Budget*>(user)->left-- > 0 ? ++static_cast<Budget*>(user)->held,
                   std::malloc(size)                      : nullptr;
        };
        const SmeltAllocator allocator{
            allocate,
            [](void* user, void* memory, std::size_t) { --static_cast<Budget*>(user)->held, std::free(memory); },
            &budget};
        if (rt::Store store(&allocator); store) {
            SmeltStatus status = store.mount_pack(path.c_str());
            if (status.code == SMELT_OK) status = store.bytes("long").status();
            has_loaded = status.code == SMELT_OK;
            EXPECT_TRUE(has_loaded || status.code == SMELT_NO_MEMORY);
        }
        EXPECT_EQ(budget.held, 0);
    }
}

// A real one would take as much disk, so all but its header moves up behind a hole.
TEST_F(Store, ReadsEntriesAndADirectoryBeyond4Gb) {
    make_pack(*this, "a.pack", files);
    std::string bytes = read("a.pack");
    auto& header = *reinterpret_cast<SmeltPackHeader*>(bytes.data());
    for (std::size_t at = header.directory + (header.slots + header.entries) * sizeof(SmeltPackSlot);
         at < bytes.size();) {
        auto& record = *reinterpret_cast<SmeltPackRecord*>(&bytes[at]);
        record.offset += beyond_4_gb;
        record.checksum = runtime::record_checksum(reinterpret_cast<std::uint8_t*>(&record), record.record_size);
        at += record.record_size;
    }
    header.directory += beyond_4_gb;
    header.size += beyond_4_gb;
    header.checksum = runtime::header_checksum(header);
    write_at("far.pack", 0, bytes.substr(0, sizeof header));
    write_at("far.pack", beyond_4_gb, bytes);
    rt::Store store;
    ASSERT_EQ(store.mount_pack((*this / "far.pack").c_str()).code, SMELT_OK);
    expect_files(store);
}

TEST_F(Store, AnEntryBeyond4GbIsWrittenInBoundedMemory) {
    const std::uint64_t zeros = (4ULL << 30) + (1 << 20);
    write_at("huge", zeros, "the end");
    Hasher hasher;
    const Bytes nothing(1 << 20);
    for (std::uint64_t done = 0; done < zeros; done += nothing.size()) hasher.add(nothing);
    hasher.add(as_bytes("the end"));
    const auto peak_kb = [] {
        rusage usage{};
        getrusage(RUSAGE_SELF, &usage);
        return usage.ru_maxrss;
    };
    const auto before = peak_kb();
    write_pack(*this / "a.pack",
               std::vector<pack::Item>{{.name = "huge", .path = *this / "huge", .digest = hasher.finish()}});
    EXPECT_LT(peak_kb() - before, 400 << 10);

    rt::Store store;
    store.mount_pack((*this / "a.pack").c_str());
    std::string end(7, '\0');
    ASSERT_EQ(smelt_read(store.get(), "huge", zeros, end.data(), end.size()).code, SMELT_OK);
    EXPECT_EQ(end, "the end");
}

TEST_F(Store, UnpackingWritesNothingOutsideItsFolder) {
    write("elsewhere/kept", "");
    std::filesystem::create_directories(*this / "out");
    std::filesystem::create_directory_symlink(*this / "elsewhere", *this / "out/link");
    for (const std::string& name :
         {std::string("../evil"), *this / "evil", std::string("a/../../evil"), std::string("link/evil")}) {
        const pack::Reader reader(make_pack(*this, "a.pack", {{"!first", "1"}, {name, "2"}}));
        EXPECT_THAT([&] { unpack(reader, *this / "out"); },
                    testing::ThrowsMessage<std::exception>(testing::HasSubstr("outside")));
    }
    EXPECT_FALSE(has("evil") || has("elsewhere/evil") || has("out/!first"));
}

} // namespace
} // namespace smelt::test
