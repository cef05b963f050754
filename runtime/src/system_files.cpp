#define _FILE_OFFSET_BITS 64 // NOLINT(bugprone-reserved-identifier)

#include "system_files.hpp"

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <io.h>
#include <windows.h>
#else
#include <cerrno>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#endif

namespace smelt::runtime {
namespace {

/// What Windows asks of a mapping's offset, and a multiple of every page size.
constexpr std::uint64_t granularity = 64 << 10;
constexpr std::size_t longest_read = 1 << 30;

#ifdef _WIN32

void* file_of(int descriptor) {
    return reinterpret_cast<void*>(_get_osfhandle(descriptor));
}

bool measure(void* file, std::uint64_t* size) {
    LARGE_INTEGER found{};
    const bool is_known = GetFileSizeEx(file, &found) != 0;
    *size = static_cast<std::uint64_t>(found.QuadPart);
    return is_known;
}

void* open_path(const char* path) {
    wchar_t wide[4096];
    if (MultiByteToWideChar(CP_UTF8, 0, path, -1, wide, sizeof wide / sizeof *wide) == 0) return nullptr;
    // Sharing lets Smelt replace a product that the game has open.
    void* file = CreateFileW(wide, GENERIC_READ, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
                             OPEN_EXISTING, FILE_ATTRIBUTE_NORMAL, nullptr);
    return file == INVALID_HANDLE_VALUE ? nullptr : file;
}

void close_file(void*, void* file) {
    CloseHandle(file);
}

std::size_t read_some(void* file, std::uint64_t offset, void* buffer, std::size_t size) {
    OVERLAPPED place{};
    place.Offset = static_cast<DWORD>(offset);
    place.OffsetHigh = static_cast<DWORD>(offset >> 32);
    DWORD count = 0;
    return ReadFile(file, buffer, static_cast<DWORD>(size), &count, &place) ? count : 0;
}

void* map_view(void* file, std::uint64_t offset, std::size_t size) {
    void* mapping = CreateFileMappingW(file, nullptr, PAGE_READONLY, 0, 0, nullptr);
    if (!mapping) return nullptr;
    void* view =
        MapViewOfFile(mapping, FILE_MAP_READ, static_cast<DWORD>(offset >> 32), static_cast<DWORD>(offset), size);
    CloseHandle(mapping);
    return view;
}

void unmap_view(void* view, std::size_t) {
    UnmapViewOfFile(view);
}

#else

/// One more than the descriptor, so that null is no file.
void* file_of(int descriptor) {
    return reinterpret_cast<void*>(std::intptr_t{descriptor} + 1); // NOLINT(performance-no-int-to-ptr)
}

int descriptor_of(void* file) {
    return static_cast<int>(reinterpret_cast<std::intptr_t>(file) - 1);
}

bool measure(void* file, std::uint64_t* size) {
    struct stat status{};
    const bool is_regular = fstat(descriptor_of(file), &status) == 0 && S_ISREG(status.st_mode);
    *size = static_cast<std::uint64_t>(status.st_size);
    return is_regular;
}

void* open_path(const char* path) {
    return file_of(open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK));
}

void close_file(void*, void* file) {
    close(descriptor_of(file));
}

std::size_t read_some(void* file, std::uint64_t offset, void* buffer, std::size_t size) {
    for (;;) {
        const ssize_t count = pread(descriptor_of(file), buffer, size, static_cast<off_t>(offset));
        if (count >= 0 || errno != EINTR) return count < 0 ? 0 : static_cast<std::size_t>(count);
    }
}

void* map_view(void* file, std::uint64_t offset, std::size_t size) {
    void* view = mmap(nullptr, size, PROT_READ, MAP_SHARED, descriptor_of(file), static_cast<off_t>(offset));
    return view == MAP_FAILED ? nullptr : view;
}

void unmap_view(void* view, std::size_t size) {
    munmap(view, size);
}

#endif

void* open_file(void*, const char* path, std::uint64_t* size) {
    void* file = open_path(path);
    if (!file || measure(file, size)) return file;
    close_file(nullptr, file);
    return nullptr;
}

int read_file(void*, void* file, std::uint64_t offset, void* buffer, std::size_t size) {
    for (std::size_t done = 0; done < size;) {
        const std::size_t wanted = size - done < longest_read ? size - done : longest_read;
        const std::size_t count = read_some(file, offset + done, static_cast<char*>(buffer) + done, wanted);
        if (count == 0) return 0;
        done += count;
    }
    return 1;
}

} // namespace

SmeltFileReader system_reader() {
    return {open_file, read_file, close_file, nullptr};
}

Mapping::~Mapping() {
    if (start_) unmap_view(start_, lead_ + size_);
}

SmeltStatus Mapping::map(const char* path) {
    std::uint64_t size = 0;
    void* file = open_file(nullptr, path, &size);
    if (!file) return {SMELT_NOT_FOUND, "the file can't be opened"};
    const SmeltStatus status = map_open_file(file, size, 0, size);
    close_file(nullptr, file);
    return status;
}

SmeltStatus Mapping::map(int descriptor, std::uint64_t offset, std::uint64_t size) {
    std::uint64_t file_size = 0;
    if (descriptor < 0 || !measure(file_of(descriptor), &file_size)) return cant_read;
    return map_open_file(file_of(descriptor), file_size, offset, size);
}

SmeltStatus Mapping::map_open_file(void* file, std::uint64_t file_size, std::uint64_t offset, std::uint64_t size) {
    if (size == 0 || offset > file_size || size > file_size - offset) return truncated;
    if (size > PTRDIFF_MAX) return {SMELT_NO_MEMORY, "the pack is too large to map; give the store a file reader"};
    lead_ = static_cast<std::size_t>(offset % granularity);
    size_ = static_cast<std::size_t>(size);
    start_ = map_view(file, offset - lead_, lead_ + size_);
    return start_ ? ok : cant_read;
}

} // namespace smelt::runtime
