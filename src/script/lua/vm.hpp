#pragma once

#include "base/error.hpp"
#include "script/lua/host.hpp"

#include <lua.hpp>

#include <chrono>
#include <cstdint>
#include <functional>
#include <limits>

namespace smelt::script::lua {

/// A bare Lua state, and the border between its errors and ours.
///
/// An Error thrown below Lua becomes a Lua error, which a script may catch. Any other exception is fatal, and so are
/// the time limit and Ctrl-C: every further instruction fails, whatever catches it, until `protect` can rethrow.
class Vm {
public:
    using Clock = std::chrono::steady_clock;

    explicit Vm(Host& host, std::size_t memory_limit = std::numeric_limits<std::size_t>::max());
    Vm(const Vm&) = delete;
    Vm& operator=(const Vm&) = delete;
    ~Vm();

    static Vm& of(lua_State* state) { return **static_cast<Vm**>(lua_getextraspace(state)); }
    Host& host() const { return host_; }

    /// The only way in. `body` starts with an empty stack. A Lua error comes out as an Error at its file, from the
    /// project's root, and line.
    void protect(const std::function<void(lua_State*)>& body);

    /// Limits the time spent inside `protect` since the clock was last reset.
    void set_time_limit(double seconds) { time_limit_ = seconds; }
    void reset_clock() { spent_ = {}; }

    /// Also stops at a fixed moment, which is `seconds` after some start.
    void set_deadline(Clock::time_point moment, double seconds) { deadline_ = {moment, seconds}; }

    bool is_stopping() const { return fatal_ != nullptr; }

    /// See `native`.
    static int call_native(lua_State* state, lua_CFunction function);

private:
    static void* allocate(void* owner, void* block, std::size_t old_size, std::size_t size);
    static void check_limits(lua_State* state, lua_Debug* event);
    static int stop(lua_State* state);
    static int note_failure(lua_State* state);

    Host& host_;
    std::size_t memory_left_;
    std::uint64_t allocations_ = 0;
    lua_State* state_ = nullptr;

    double time_limit_ = std::numeric_limits<double>::infinity();
    std::pair<Clock::time_point, double> deadline_{Clock::time_point::max(), 0};
    Clock::time_point entered_;
    Clock::duration spent_{};

    std::exception_ptr fatal_;
    /// The last Error that became a Lua error, and the error that is on its way out of `protect`.
    Diagnostic raised_;
    Diagnostic failure_;
};

/// Makes a function that throws C++ exceptions fit to be called by Lua.
template <lua_CFunction Function>
int native(lua_State* state) {
    return Vm::call_native(state, Function);
}

inline Host& host_of(lua_State* state) {
    return Vm::of(state).host();
}

/// The innermost line of a script or a module that is running.
Place current_place(lua_State* state);

/// Orders tables, closures and coroutines by age, which unlike their addresses is the same in every run.
/// Zero for other values.
std::uint64_t birth_number(lua_State* state, int index);

/// Pushes a file's text as a function. Throws Error at the line of a syntax error.
void push_chunk(lua_State* state, std::string_view text, const std::string& path);

} // namespace smelt::script::lua
