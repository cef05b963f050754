#include "script/lua/vm.hpp"

#include "base/text.hpp"
#include "base/utf16.hpp"
#include "os/interrupt.hpp"
#include "script/lua/stack.hpp"

#include <fmt/core.h>

#include <charconv>
#include <cstdlib>
#include <utility>

namespace smelt::script::lua {
namespace {

constexpr int instructions_between_checks = 2000;

/// Finding a frame costs as much as its depth, and a stack that has overflowed holds 200,000.
constexpr int frames_searched = 32;

struct alignas(std::max_align_t) BlockHeader {
    std::uint64_t birth_number;
};

/// The innermost frame of a file's code that `fits`.
Place find_frame(lua_State* state, const std::function<bool(const lua_Debug&)>& fits) {
    lua_Debug frame;
    for (int level = 0; level < frames_searched && lua_getstack(state, level, &frame); ++level) {
        lua_getinfo(state, "Sl", &frame);
        if (frame.source[0] == '@' && fits(frame)) return {frame.source + 1, frame.currentline};
    }
    return {};
}

/// Takes apart "file:line: message".
std::optional<Diagnostic> split_position(std::string_view text) {
    for (auto colon = text.find(':'); colon != text.npos; colon = text.find(':', colon + 1)) {
        int line = 0;
        const char* end = std::from_chars(text.data() + colon + 1, text.data() + text.size(), line).ptr;
        const std::string_view rest = text.substr(end - text.data());
        if (line <= 0 || !rest.starts_with(": ")) continue;
        return Diagnostic{.place = {std::string(text.substr(0, colon)), line}, .message = std::string(rest.substr(2))};
    }
    return std::nullopt;
}

std::string with_position(const Diagnostic& diagnostic) {
    return diagnostic.place.file.empty() ? diagnostic.message : to_string(diagnostic.place) + ": " + diagnostic.message;
}

/// An error that was caught and raised again has several positions in front, of which the last is the cause's.
Diagnostic locate(lua_State* state, std::string message) {
    Diagnostic located{.place = current_place(state), .message = std::move(message)};
    while (auto inner = split_position(located.message)) {
        // Lua shortens long paths in its messages.
        std::string& file = inner->place.file;
        const Place running = find_frame(state, [&](const lua_Debug& frame) { return frame.short_src == file; });
        if (!running.file.empty()) {
            file = running.file;
        } else if (!file.ends_with(".lua") || file.find(": ") != file.npos) {
            break;
        }
        located = std::move(*inner);
    }
    return located;
}

std::string describe_error_value(lua_State* state) {
    if (lua_isstring(state, 1) || luaL_getmetafield(state, 1, "__tostring") != LUA_TNIL) {
        luaL_tolstring(state, 1, nullptr);
        return std::string(text_at(state, -1));
    }
    return fmt::format("the script raised an error that is {}, not a message", describe(state, 1));
}

int run_body(lua_State* state) {
    const auto& body = *static_cast<const std::function<void(lua_State*)>*>(lua_touserdata(state, 1));
    lua_settop(state, 0);
    body(state);
    return 0;
}

} // namespace

Vm::Vm(Host& host, std::size_t memory_limit)
    : host_(host), memory_left_(memory_limit), state_(lua_newstate(allocate, this)) {
    if (!state_) throw std::bad_alloc();
    *static_cast<Vm**>(lua_getextraspace(state_)) = this;
}

Vm::~Vm() {
    // Finalizers run now, and must not reach a host that is half gone.
    fatal_ = std::make_exception_ptr(os::Interrupted{});
    lua_close(state_);
}

void Vm::protect(const std::function<void(lua_State*)>& body) {
    lua_sethook(state_, check_limits, LUA_MASKCOUNT, instructions_between_checks);
    lua_pushcfunction(state_, note_failure);
    lua_pushcfunction(state_, native<run_body>);
    lua_pushlightuserdata(state_, const_cast<std::function<void(lua_State*)>*>(&body));
    entered_ = Clock::now();
    const int status = lua_pcall(state_, 1, 0, 1);
    spent_ += Clock::now() - entered_;
    lua_settop(state_, 0);

    if (fatal_) std::rethrow_exception(std::exchange(fatal_, nullptr));
    if (status == LUA_ERRRUN) throw Error(failure_.place, failure_.message);
    if (status == LUA_ERRMEM) throw Error("the script ran out of memory");
    if (status != LUA_OK) throw Error("the script failed, and so did describing its error");
}

int Vm::call_native(lua_State* state, lua_CFunction function) {
    Vm& vm = of(state);
    try {
        if (!vm.fatal_) return function(state);
    } catch (void*) { // Lua's own errors are thrown as pointers.
        throw;
    } catch (const Error& error) {
        vm.raised_ = error.at(current_place(state)).diagnostic();
    } catch (...) {
        vm.fatal_ = std::current_exception();
    }
    lua_settop(state, 0);
    if (vm.fatal_) return stop(state);
    push_text(state, with_position(vm.raised_));
    return lua_error(state);
}

void* Vm::allocate(void* owner, void* block, std::size_t old_size, std::size_t size) {
    Vm& vm = *static_cast<Vm*>(owner);
    BlockHeader* header = block ? static_cast<BlockHeader*>(block) - 1 : nullptr;
    const std::size_t available = vm.memory_left_ + (block ? old_size : 0);
    if (size == 0) {
        std::free(header);
        vm.memory_left_ = available;
        return nullptr;
    }
    if (size > available) return nullptr;
    auto* resized = static_cast<BlockHeader*>(std::realloc(header, sizeof(BlockHeader) + size));
    if (!resized) return nullptr;
    if (!block) resized->birth_number = ++vm.allocations_;
    vm.memory_left_ = available - size;
    return resized + 1;
}

void Vm::check_limits(lua_State* state, lua_Debug*) {
    Vm& vm = of(state);
    const auto now = Clock::now();
    const bool overspent = std::chrono::duration<double>(vm.spent_ + (now - vm.entered_)).count() > vm.time_limit_;
    if (!vm.fatal_ && os::interrupt_signal() != 0) vm.fatal_ = std::make_exception_ptr(os::Interrupted{});
    if (!vm.fatal_ && (overspent || now > vm.deadline_.first)) {
        const double limit = overspent ? vm.time_limit_ : vm.deadline_.second;
        vm.fatal_ = std::make_exception_ptr(Error(current_place(state),
                                                  fmt::format("the script ran past its time limit of {} s", limit),
                                                  "look for an endless loop, or raise env.time_limit"));
    }
    if (vm.fatal_) stop(state);
}

int Vm::stop(lua_State* state) {
    lua_sethook(state, check_limits, LUA_MASKCOUNT, 1);
    lua_pushliteral(state, "stopped");
    return lua_error(state);
}

int Vm::note_failure(lua_State* state) {
    Vm& vm = of(state);
    if (vm.fatal_) return 1;
    std::string message = describe_error_value(state);
    vm.failure_ = message == with_position(vm.raised_) ? vm.raised_ : locate(state, std::move(message));
    return 1;
}

Place current_place(lua_State* state) {
    return find_frame(state, [](const lua_Debug& frame) { return frame.currentline > 0; });
}

std::uint64_t birth_number(lua_State* state, int index) {
    const void* block = nullptr;
    if (lua_isthread(state, index)) {
        block = lua_getextraspace(lua_tothread(state, index));
    } else if (lua_istable(state, index) || (lua_isfunction(state, index) && !lua_iscfunction(state, index))) {
        block = lua_topointer(state, index);
    }
    return block ? (static_cast<const BlockHeader*>(block) - 1)->birth_number : 0;
}

void push_chunk(lua_State* state, std::string_view text, const std::string& path) {
    refuse_utf16(text, {path, 1});
    text = without_byte_order_mark(text);
    if (text.starts_with('#')) text.remove_prefix(std::min(text.find_first_of("\r\n"), text.size()));
    if (luaL_loadbufferx(state, text.data(), text.size(), ('@' + path).c_str(), "t") == LUA_OK) return;

    const std::string message(text_at(state, -1));
    const Diagnostic failure = split_position(message).value_or(Diagnostic{.message = message});
    throw Error(Place{path, failure.place.line}, failure.message);
}

} // namespace smelt::script::lua
