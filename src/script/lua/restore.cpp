#include "script/lua/library.hpp"
#include "script/lua/snapshot.hpp"
#include "script/lua/stack.hpp"

namespace smelt::script::lua {
namespace {

struct Restorer {
    lua_State* state;
    const Snapshot& snapshot;
    /// The position on the stack of a list of the objects.
    int made;

    void operator()(Snapshot::Nil) const { lua_pushnil(state); }
    void operator()(bool flag) const { lua_pushboolean(state, flag); }
    void operator()(std::int64_t integer) const { lua_pushinteger(state, integer); }
    void operator()(double number) const { lua_pushnumber(state, number); }
    void operator()(const std::string& text) const { push_text(state, text); }
    void operator()(Snapshot::Reference reference) const { lua_rawgeti(state, made, reference.object + 1); }
    void push(const Snapshot::Value& value) const { std::visit(*this, value); }

    void push_empty(const Snapshot::Object& object) const {
        if (!object.library.empty()) return push_library_value(state, object.library);
        if (!object.code) return lua_newtable(state);
        const std::string& code = snapshot.codes.at(*object.code);
        if (luaL_loadbufferx(state, code.data(), code.size(), "processor", "b") != LUA_OK) lua_error(state);
    }

    /// Calls `visit` with each object on top of the stack.
    void for_each_object(const std::function<void(Snapshot::Reference, const Snapshot::Object&)>& visit) const {
        for (std::uint32_t position = 0; position < snapshot.objects.size(); ++position) {
            push(Snapshot::Reference{position});
            visit({position}, snapshot.objects[position]);
            lua_settop(state, made);
        }
    }

    void set_entries() const {
        for_each_object([&](Snapshot::Reference, const Snapshot::Object& object) {
            for (const auto& [key, value] : object.entries) {
                push(key);
                push(value);
                lua_rawset(state, -3);
            }
        });
    }

    /// The first function to have a variable gives it its value, and the others join that one.
    void set_upvalues() const {
        std::vector<std::optional<std::pair<Snapshot::Reference, int>>> owners(snapshot.variables.size());
        for_each_object([&](Snapshot::Reference function, const Snapshot::Object& object) {
            int number = 0;
            for (const std::uint32_t variable : object.upvalues) {
                if (auto& owner = owners.at(variable)) {
                    push(owner->first);
                    lua_upvaluejoin(state, -2, ++number, -1, owner->second);
                    lua_pop(state, 1);
                } else {
                    push(snapshot.variables[variable]);
                    lua_setupvalue(state, -2, ++number);
                    owner = {function, number};
                }
            }
        });
    }

    void set_metatables() const {
        for_each_object([&](Snapshot::Reference, const Snapshot::Object& object) {
            push(object.metatable);
            if (!lua_isnil(state, -1)) lua_setmetatable(state, -2);
        });
    }
};

} // namespace

void restore(lua_State* state, const Snapshot& snapshot) {
    lua_createtable(state, static_cast<int>(snapshot.objects.size()), 0);
    const Restorer restorer{state, snapshot, lua_gettop(state)};
    lua_Integer position = 0;
    for (const Snapshot::Object& object : snapshot.objects) {
        restorer.push_empty(object);
        lua_rawseti(state, restorer.made, ++position);
    }
    restorer.set_entries();
    restorer.set_upvalues();
    restorer.set_metatables();

    lua_newtable(state);
    position = 0;
    for (const Snapshot::Value& root : snapshot.roots) {
        restorer.push(root);
        lua_rawseti(state, -2, ++position);
    }
    lua_remove(state, restorer.made);
}

} // namespace smelt::script::lua
