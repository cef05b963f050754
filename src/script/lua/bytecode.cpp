// Follows ldump.c and lopcodes.h of Lua 5.4, whose releases all share one format.

#include "script/lua/bytecode.hpp"

#include "base/byte_io.hpp"

#include <lua.hpp>

namespace smelt::script::lua {
namespace {

static_assert(LUA_VERSION_NUM == 504, "the layout of a dump changes with each version of Lua");

/// The signature, version, format, check bytes and three sizes; a sample of each number; the count of upvalues.
constexpr std::size_t header_size = 4 + 1 + 1 + 6 + 3 + sizeof(lua_Integer) + sizeof(lua_Number) + 1;

struct Instruction {
    enum Operation { GetUpvalue = 9, GetFromUpvalue = 11, SetInUpvalue = 15 };

    std::uint32_t bits;

    unsigned operation() const { return bits & 0x7f; }
    unsigned a() const { return bits >> 7 & 0xff; }
    unsigned b() const { return bits >> 16 & 0xff; }
    unsigned c() const { return bits >> 24; }
};

/// Where a closure finds an upvalue when it is made.
struct UpvalueSource {
    /// Otherwise `index` is among the upvalues of the enclosing function.
    std::uint8_t in_register;
    std::uint8_t index;
    std::uint8_t kind;
};

struct Prototype {
    std::vector<UpvalueSource> sources;
    std::vector<UpvalueUse> uses;
};

class DumpReader {
public:
    explicit DumpReader(ByteView dump) : dump_(dump), reader_(dump) {}

    CodeSummary summarize() {
        reader_.take(header_size);
        // The outermost function's sources are left out: they follow the variables that happen to surround it.
        Prototype outermost = read_function();
        return {hasher_.finish(), std::move(outermost.uses)};
    }

private:
    Prototype read_function() {
        read_string(); // The file, then the first line and the last.
        read_size();
        read_size();

        const std::size_t start = reader_.position();
        reader_.take(3); // The count of parameters, whether `...` follows them, and the count of registers.
        const auto code = read_list<Instruction>();
        const auto constants = read_constants();
        hasher_.add(dump_.subspan(start, reader_.position() - start));

        Prototype function{read_list<UpvalueSource>()};
        function.uses.resize(function.sources.size());
        for (const Instruction instruction : code) note_use(instruction, constants, function.uses);

        const std::uint64_t inner_count = read_size();
        hash_value(std::array<std::uint64_t, 2>{function.sources.size(), inner_count});
        for (std::uint64_t i = 0; i < inner_count; ++i) adopt(read_function(), function);
        skip_debug_information();
        return function;
    }

    static void note_use(Instruction step, const std::vector<std::string_view>& constants,
                         std::vector<UpvalueUse>& uses) {
        switch (step.operation()) {
        case Instruction::GetUpvalue: uses.at(step.b()).taken = true; break;
        case Instruction::GetFromUpvalue: uses.at(step.b()).keys.emplace(constants.at(step.c())); break;
        case Instruction::SetInUpvalue: uses.at(step.a()).keys.emplace(constants.at(step.b())); break;
        default: break;
        }
    }

    void adopt(Prototype inner, Prototype& outer) {
        for (std::size_t i = 0; i < inner.sources.size(); ++i) {
            hash_value(inner.sources[i]);
            if (inner.sources[i].in_register) continue;
            UpvalueUse& use = outer.uses.at(inner.sources[i].index);
            use.keys.merge(inner.uses[i].keys);
            use.taken |= inner.uses[i].taken;
        }
    }

    /// Those that aren't strings come back empty.
    std::vector<std::string_view> read_constants() {
        constexpr int type_bits = 0x0f;
        static_assert(sizeof(lua_Integer) == sizeof(lua_Number));
        std::vector<std::string_view> constants(read_size());
        for (std::string_view& constant : constants) {
            const int type = reader_.read<std::uint8_t>() & type_bits;
            if (type == LUA_TNUMBER) reader_.take(sizeof(lua_Number));
            if (type == LUA_TSTRING) constant = read_string();
        }
        return constants;
    }

    void skip_debug_information() {
        reader_.take(read_size());                                          // Steps from line to line.
        for (auto count = 2 * read_size(); count > 0; --count) read_size(); // Whole line numbers.
        for (auto locals = read_size(); locals > 0; --locals) {
            read_string();
            read_size();
            read_size();
        }
        for (auto upvalues = read_size(); upvalues > 0; --upvalues) read_string();
    }

    /// Seven bits a byte, the highest first; the last byte has its top bit set.
    std::uint64_t read_size() {
        std::uint64_t size = 0;
        for (std::uint8_t byte = 0; byte < 0x80;) {
            byte = reader_.read<std::uint8_t>();
            size = size << 7 | (byte & 0x7f);
        }
        return size;
    }

    std::string_view read_string() {
        const std::uint64_t size_and_one = read_size();
        return size_and_one == 0 ? "" : as_text(reader_.take(size_and_one - 1));
    }

    template <typename T>
    std::vector<T> read_list() {
        std::vector<T> list(read_size());
        for (T& item : list) item = reader_.read<T>();
        return list;
    }

    void hash_value(const auto& value) { hasher_.add({reinterpret_cast<const std::uint8_t*>(&value), sizeof value}); }

    ByteView dump_;
    ByteReader reader_;
    Hasher hasher_;
};

} // namespace

CodeSummary summarize_code(ByteView dump) {
    return DumpReader(dump).summarize();
}

} // namespace smelt::script::lua
