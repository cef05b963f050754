#include "blk/read.hpp"

#include "base/text.hpp"
#include "blk/statements.hpp"
#include "blk/values.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <deque>
#include <unordered_map>

namespace smelt::blk {
namespace {

constexpr std::size_t most_includes = 10'000;
/// A directive searches its block, so many of them in a long one would take minutes.
constexpr std::size_t most_comparisons = 50'000'000;

/// "@verb:target[ordinal]".
struct Directive {
    explicit Directive(std::string_view name) : verb(name.substr(0, name.find(':'))) {
        target = name.substr(std::min(verb.size() + 1, name.size()));
        if (const auto bracket = target.find('[');
            bracket != target.npos && (verb == "@override" || verb == "@delete")) {
            std::from_chars(target.begin() + bracket + 1, target.end(), ordinal);
            target = target.substr(0, bracket);
        }
    }

    /// Negative ordinals count from the end.
    template <typename Item>
    auto find_in(std::vector<Item>& items) const {
        std::int64_t left = ordinal < 0 ? std::ranges::count(items, target, &Item::name) + 1 + ordinal : ordinal;
        return std::ranges::find_if(items, [&](const Item& item) { return item.name == target && --left == 0; });
    }

    std::string_view verb;
    std::string_view target;
    int ordinal = 1;
};

class Builder {
public:
    explicit Builder(const Host& host) : host_(host) {}

    Block run(std::string_view text, const std::string& file) {
        using Kind = Statement::Kind;
        Block root{.place = {file, 1}};
        open_.push_back({&root});
        enter_file(file, std::string(text), {file});
        while (!files_.empty()) {
            Statement statement = files_.back().reader->next();
            spend(items_, 1 + statement.values.size() * statement.is_array, most_items, "items", statement.place);
            if (statement.kind == Kind::Parameter) add_parameter(statement);
            if (statement.kind == Kind::Open) open_block(statement);
            if (statement.kind == Kind::Close) close_block(statement.place);
            if (statement.kind == Kind::Include) include(statement);
            if (statement.kind == Kind::End) files_.pop_back();
        }
        if (open_.size() > 1) throw Error(open_.back().place, "this block isn't closed");
        return root;
    }

private:
    struct File {
        std::string name;
        std::string text;
        std::optional<StatementReader> reader;
    };

    struct OpenBlock {
        Block* block = nullptr;
        Place place;
        /// Of its parameters, by name.
        std::unordered_map<std::string, Type> types;
        /// Where the body of a directive goes that has no block to fill.
        Block discarded;
    };

    static void spend(std::size_t& spent, std::size_t amount, std::size_t limit, const char* what, const Place& place) {
        spent += amount;
        if (spent > limit) throw Error(place, fmt::format("a BLK may come to {} {} at most", limit, what));
    }

    void enter_file(std::string name, std::string text, const Place& place) {
        spend(bytes_, text.size(), most_bytes, "bytes", place);
        File& file = files_.emplace_back(std::move(name), std::move(text));
        file.reader.emplace(file.text, file.name, host_.warn);
    }

    void include(const Statement& statement) try {
        const std::string& path = statement.values.front();
        spend(includes_, 1, most_includes, "includes", statement.place);
        auto found = host_.include ? host_.include(path, statement.place.file) : std::nullopt;
        if (!found) throw Error(fmt::format("there is no file '{}' to include", path));

        std::vector<std::string> circle;
        for (const File& file : files_) {
            if (!circle.empty() || file.name == found->file) circle.push_back(file.name);
        }
        if (!circle.empty())
            throw Error(fmt::format("includes go round in a cycle: {} -> {}", join(circle, " -> "), found->file));
        if (files_.size() > deepest_includes)
            throw Error(fmt::format("includes are nested more than {} deep", deepest_includes));
        enter_file(std::move(found->file), std::move(found->text), statement.place);
    } catch (const Error& error) {
        throw error.at(statement.place);
    }

    void add_parameter(const Statement& statement) {
        if (statement.name.starts_with('@') && statement.name != "@null") return edit_parameter(statement);
        const std::string name = statement.name == "@null" ? "" : statement.name;
        OpenBlock& open = open_.back();
        for (const std::string& value : statement.values) {
            require_type(open.types.try_emplace(name, statement.type).first->second, name, statement);
            open.block->parameters.push_back(parse_parameter(name, statement.type, value, statement.place));
            spend(bytes_, statement.is_array ? name.size() : 0, most_bytes, "bytes", statement.place);
        }
    }

    static void require_type(Type type, std::string_view name, const Statement& statement) {
        if (type == statement.type) return;
        throw Error(statement.place, fmt::format("'{}' has the type {} already, and can't be {} too", name,
                                                 to_string(type), to_string(statement.type)));
    }

    void edit_parameter(const Statement& statement) {
        if (statement.is_array) throw Error(statement.place, "a directive can't be an array");
        const Directive directive(statement.name);
        OpenBlock& open = open_.back();
        std::vector<Parameter>& parameters = open.block->parameters;
        if (directive.verb != "@override") {
            remove(parameters, directive, statement);
            if (!open.block->find(directive.target)) open.types.erase(std::string(directive.target));
        } else if (Parameter* found = find(parameters, directive, statement)) {
            require_type(found->type, found->name, statement);
            *found = parse_parameter(found->name, found->type, statement.values.front(), statement.place);
        }
    }

    void open_block(const Statement& statement) {
        if (open_.size() > deepest_nesting)
            throw Error(statement.place, fmt::format("blocks are nested more than {} deep", deepest_nesting));
        Block* block = block_for(statement, open_.back().block->blocks);
        OpenBlock& open = open_.emplace_back(block, statement.place);
        if (!block) open.block = &open.discarded;
        spend(items_, open.block->parameters.size(), most_items, "items", statement.place);
        for (const Parameter& parameter : open.block->parameters) open.types.emplace(parameter.name, parameter.type);
    }

    void close_block(const Place& place) {
        if (open_.size() == 1) throw Error(place, "this '}' closes no block");
        open_.pop_back();
    }

    /// Null if the body has nowhere to go.
    Block* block_for(const Statement& statement, std::vector<Block>& blocks) {
        if (!statement.name.starts_with('@') || statement.name == "@null")
            return &blocks.emplace_back(
                Block{statement.name == "@null" ? "" : statement.name, {}, {}, statement.place});

        const Directive directive(statement.name);
        if (directive.verb == "@override") return find(blocks, directive, statement);
        if (directive.verb == "@clone-last") {
            if (!blocks.empty()) pay_for_copy(blocks.back(), statement.place);
            Block& clone = blocks.emplace_back(blocks.empty() ? Block() : blocks.back());
            clone.name = directive.target;
            clone.place = statement.place;
            return &clone;
        }
        if (directive.verb != "@override-last" && directive.verb != "@delete-last") {
            remove(blocks, directive, statement);
        } else if (blocks.empty()) {
            warn_of_no_target(statement);
        } else if (directive.verb == "@override-last") {
            return &blocks.back();
        } else {
            blocks.pop_back();
        }
        return nullptr;
    }

    void pay_for_copy(const Block& block, const Place& place) {
        spend(items_, 1 + block.parameters.size(), most_items, "items", place);
        std::size_t size = block.name.size();
        for (const Parameter& one : block.parameters)
            size += one.name.size() + (one.type == Type::Text ? one.text().size() : 0);
        spend(bytes_, size, most_bytes, "bytes", place);
        for (const Block& inner : block.blocks) pay_for_copy(inner, place);
    }

    template <typename Item>
    Item* find(std::vector<Item>& items, const Directive& directive, const Statement& statement) {
        spend(comparisons_, items.size(), most_comparisons, "steps of its directives", statement.place);
        const auto found = directive.find_in(items);
        if (found == items.end()) warn_of_no_target(statement);
        return found == items.end() ? nullptr : &*found;
    }

    template <typename Item>
    void remove(std::vector<Item>& items, const Directive& directive, const Statement& statement) {
        if (directive.verb == "@delete") {
            if (const Item* found = find(items, directive, statement))
                items.erase(items.begin() + (found - items.data()));
            return;
        }
        spend(comparisons_, items.size(), most_comparisons, "steps of its directives", statement.place);
        if (directive.verb == "@delete-all") {
            std::erase_if(items, [&](const Item& item) { return item.name == directive.target; });
        } else {
            host_.warn(statement.place, fmt::format("'{}' is no directive here, so it is left out", statement.name));
        }
    }

    void warn_of_no_target(const Statement& statement) const {
        host_.warn(statement.place, fmt::format("'{}' finds nothing to act on", statement.name));
    }

    const Host& host_;
    std::deque<File> files_;
    std::deque<OpenBlock> open_;
    std::size_t bytes_ = 0;
    std::size_t items_ = 0;
    std::size_t includes_ = 0;
    std::size_t comparisons_ = 0;
};

} // namespace

Block read(std::string_view text, const std::string& file, const Host& host) {
    return Builder(host).run(text, file);
}

} // namespace smelt::blk
