#include "base/serial.hpp"
#include "script/lua/bytecode.hpp"
#include "script/lua/library.hpp"
#include "script/lua/snapshot.hpp"
#include "script/lua/stack.hpp"

#include <fmt/core.h>

#include <deque>
#include <unordered_map>
#include <utility>

namespace smelt::script::lua {
namespace {

using Reference = Snapshot::Reference;

/// The table of globals is always the first object. It gets only the entries that some code may use.
constexpr Reference globals{0};

/// With these, code can use a global that it doesn't name.
bool leads_to_any_global(std::string_view name) {
    constexpr std::array<std::string_view, 6> names{"_G", "load", "loadfile", "dofile", "require", "package"};
    return std::ranges::count(names, name) > 0 || name.starts_with("debug") || name == "package.loaded";
}

std::string dump_function(lua_State* state, int function) {
    const lua_Writer append_piece = [](lua_State*, const void* piece, std::size_t size, void* text) {
        static_cast<std::string*>(text)->append(static_cast<const char*>(piece), size);
        return 0;
    };
    std::string dump;
    lua_pushvalue(state, function);
    lua_dump(state, append_piece, &dump, false);
    lua_pop(state, 1);
    return dump;
}

/// Walks breadth first and takes keys in sorted order, so equal values give equal snapshots and depth is no danger.
class Walk {
public:
    explicit Walk(lua_State* state) : state_(state) {
        luaL_checkstack(state, 2 * LUA_MINSTACK, nullptr);
        lua_pushglobaltable(state);
        globals_ = lua_gettop(state);
        lua_newtable(state);
        found_ = lua_gettop(state);
        add_object(globals_, "_G");
    }

    Capture run(std::span<const int> roots) {
        for (const int root : roots) {
            lua_rawgeti(state_, LUA_REGISTRYINDEX, root);
            snapshot_.roots.push_back(reach(-1));
            lua_pop(state_, 1);
        }
        // Any string leads to these.
        push_library_value(state_, "string");
        reach(-1);
        push_internal(state_, "string_metatable");
        reach(-1);

        for (std::uint32_t next = 0; next < objects_.size(); ++next) {
            lua_settop(state_, found_);
            lua_rawgeti(state_, found_, next + 1);
            holder_ = holders_[next];
            fill_in(objects_[next], found_ + 1);
        }
        lua_settop(state_, globals_ - 1);
        return finish();
    }

private:
    /// Objects are only noted here, and filled in when their turn comes.
    Snapshot::Value reach(int index) {
        index = lua_absindex(state_, index);
        if (lua_isnil(state_, index)) return Snapshot::Nil{};
        if (lua_isboolean(state_, index)) return lua_toboolean(state_, index) != 0;
        if (lua_isinteger(state_, index)) return std::int64_t{lua_tointeger(state_, index)};
        if (is_text(state_, index)) return std::string(text_at(state_, index));
        if (lua_isnumber(state_, index)) return lua_tonumber(state_, index);

        const std::string library = library_name(state_, index).value_or("");
        if (leads_to_any_global(library)) take_all_globals();
        if (const auto known = objects_by_address_.find(lua_topointer(state_, index));
            known != objects_by_address_.end()) {
            return known->second;
        }
        const bool is_lua_function = lua_isfunction(state_, index) && !lua_iscfunction(state_, index);
        if (library.empty() && !is_lua_function && !lua_istable(state_, index)) throw cannot_travel(index);
        return add_object(index, library);
    }

    Error cannot_travel(int index) const {
        const std::string what = lua_iscfunction(state_, index) ? "an iterator" : describe(state_, index);
        return Error(
            fmt::format("the processor reaches {} through {}, and that can't be sent to a worker", what, holder_),
            "make it inside the processor");
    }

    Reference add_object(int index, const std::string& library) {
        const Reference reference{static_cast<std::uint32_t>(objects_.size())};
        objects_.push_back({.library = library});
        holders_.push_back(holder_);
        objects_by_address_.emplace(lua_topointer(state_, index), reference);
        if (library.empty()) addresses_.push_back(lua_topointer(state_, index));
        lua_pushvalue(state_, index);
        lua_rawseti(state_, found_, reference.object + 1);
        return reference;
    }

    void fill_in(Snapshot::Object& object, int index) {
        if (!lua_istable(state_, index)) return object.library.empty() ? fill_in_function(object, index) : void();
        if (lua_getmetatable(state_, index)) object.metatable = reach(-1);
        if (object.library == "_G") return;
        for_each_entry(state_, index, [&](int key, int value) {
            if (!is_stock_entry(object.library, key, value)) object.entries.push_back({reach(key), reach(value)});
        });
    }

    bool is_stock_entry(const std::string& library, int key, int value) const {
        if (library.empty() || !is_text(state_, key)) return false;
        push_library_value(state_, member_name(library, text_at(state_, key)));
        return lua_rawequal(state_, -1, value);
    }

    void fill_in_function(Snapshot::Object& object, int function) {
        const auto [code, is_new] = codes_.emplace(dump_function(state_, function), summaries_.size());
        if (is_new) summaries_.push_back(summarize_code(as_bytes(code->first)));
        object.code = code->second;

        int number = 0;
        for (const UpvalueUse& use : summaries_[code->second].upvalues) {
            holder_ = fmt::format("the variable '{}'", lua_getupvalue(state_, function, ++number));
            object.upvalues.push_back(reach_variable(lua_upvalueid(state_, function, number), use));
            lua_pop(state_, 1);
        }
    }

    /// The variable's value is on top of the stack.
    std::uint32_t reach_variable(const void* address, const UpvalueUse& use) {
        const bool holds_globals = lua_rawequal(state_, -1, globals_);
        const auto [variable, is_new] = variables_by_address_.emplace(address, snapshot_.variables.size());
        if (is_new) snapshot_.variables.push_back(holds_globals ? globals : reach(-1));
        if (is_new && !holds_globals) addresses_.push_back(address);
        if (holds_globals && use.taken) take_all_globals();
        if (holds_globals) std::ranges::for_each(use.keys, [&](const std::string& name) { take_global(name); });
        return variable->second;
    }

    void take_global(const std::string& name) {
        if (!taken_globals_.insert(name).second) return;
        const std::string outer_holder = std::exchange(holder_, fmt::format("the global '{}'", name));
        push_text(state_, name);
        lua_rawget(state_, globals_);
        Snapshot::Entry entry{name, reach(-1)};
        objects_[globals.object].entries.push_back(std::move(entry));
        lua_pop(state_, 1);
        holder_ = outer_holder;
    }

    void take_all_globals() {
        if (std::exchange(took_all_globals_, true)) return;
        for_each_entry(state_, globals_, [&](int key, int value) {
            if (is_text(state_, key)) return take_global(std::string(text_at(state_, key)));
            objects_[globals.object].entries.push_back({reach(key), reach(value)});
        });
    }

    Capture finish() {
        std::ranges::move(objects_, std::back_inserter(snapshot_.objects));
        std::vector<Digest> code_digests;
        code_digests.reserve(summaries_.size());
        for (const CodeSummary& summary : summaries_) code_digests.push_back(summary.digest);
        const Digest fingerprint = digest_of(serialize(snapshot_, code_digests));

        snapshot_.codes.resize(codes_.size());
        for (const auto& [dump, position] : codes_) snapshot_.codes[position] = dump;
        return {std::move(snapshot_), fingerprint, std::move(addresses_)};
    }

    lua_State* state_;
    /// On the stack: the table of globals, and a list of the values behind `objects_`.
    int globals_ = 0;
    int found_ = 0;

    Snapshot snapshot_;
    std::deque<Snapshot::Object> objects_;
    std::vector<const void*> addresses_;
    std::unordered_map<const void*, Reference> objects_by_address_;
    std::unordered_map<const void*, std::uint32_t> variables_by_address_;
    std::unordered_map<std::string, std::uint32_t> codes_;
    std::vector<CodeSummary> summaries_;
    std::set<std::string> taken_globals_;
    bool took_all_globals_ = false;

    /// For messages: the variable that led to the value at hand, and to each object.
    std::string holder_ = "using()";
    std::vector<std::string> holders_;
};

} // namespace

Capture capture(lua_State* state, std::span<const int> roots) {
    return Walk(state).run(roots);
}

} // namespace smelt::script::lua
