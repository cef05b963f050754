#include "blk/edit.hpp"

#include "base/text.hpp"
#include "blk/statements.hpp"
#include "blk/write.hpp"

#include <algorithm>
#include <ranges>
#include <set>
#include <utility>

namespace smelt::blk {
namespace {

/// Whether a statement gives, overrides or deletes it.
bool speaks_of(const Statement& statement, std::string_view name) {
    const std::string_view own = statement.name;
    if (statement.kind != Statement::Kind::Parameter && statement.kind != Statement::Kind::Open) return false;
    if (!own.starts_with('@')) return own == name;
    const std::string_view target = own.substr(own.find(':') + 1);
    return target.substr(0, target.find('[')) == name;
}

std::vector<Block> blocks_named(const Block& parent, const std::string& name) {
    std::vector<Block> blocks;
    std::ranges::copy_if(parent.blocks, std::back_inserter(blocks), [&](const Block& one) { return one.name == name; });
    return blocks;
}

/// Order counts only among items of one name.
Block sorted(Block block) {
    std::ranges::stable_sort(block.parameters, {}, &Parameter::name);
    std::ranges::stable_sort(block.blocks, {}, &Block::name);
    for (Block& inner : block.blocks) inner = sorted(std::move(inner));
    return block;
}

bool say_the_same(std::span<const Block> a, std::span<const Block> b) {
    const auto text_of = [](const Block& block) { return write(sorted(block)); };
    return std::ranges::equal(a, b, {}, text_of, text_of);
}

} // namespace

Editor::Editor(std::string text, std::string file, Host host)
    : text_(std::move(text)), file_(std::move(file)), host_(std::move(host)),
      line_end_(text_.find("\r\n") == text_.npos ? "\n" : "\r\n") {}

void Editor::set(const std::string& scope, Parameter parameter) {
    const std::string name = parameter.name;
    Editor without = *this;
    without.remove(scope, name);
    const Block rest = without.resolved(scope);
    const Parameter* included = rest.find(name);
    if (!included) return replace(scope, name, write(parameter));

    text_ = std::move(without.text_);
    if (included->type == parameter.type) {
        parameter.name = "@override:" + name;
    } else {
        append(scope, write(Parameter{"@delete-all:" + name}));
    }
    append(scope, write(parameter));
}

void Editor::set(const std::string& scope, const std::string& name, std::span<const Block> blocks) {
    Editor patched = *this;
    patched.patch(scope, name, blocks);
    // Includes and directives can bring blocks that have no text here.
    if (say_the_same(blocks_named(patched.resolved(scope), name), blocks)) {
        text_ = std::move(patched.text_);
        return;
    }
    remove(scope, name);
    if (resolved(scope).find_block(name)) append(scope, write_name("@delete-all:" + name) + "{}");
    for (const Block& block : blocks) append(scope, write(block));
}

void Editor::remove(const std::string& scope, const std::string& name) {
    const Found found = find(scope, name);
    for (const Span span : std::views::reverse(found.statements)) erase(span);
}

Editor::Found Editor::find(const std::string& scope, const std::string& name) const {
    using Kind = Statement::Kind;
    StatementReader reader(text_, file_, [](auto&&...) {});
    Found found{scope.empty() ? std::optional(text_.size()) : std::nullopt};
    const int scope_depth = scope.empty() ? 0 : 1;
    bool is_in_scope = scope.empty(), is_in_found_block = false;
    int depth = 0;
    for (Statement one = reader.next(); one.kind != Kind::End; one = reader.next()) {
        if (is_in_scope && depth == scope_depth && speaks_of(one, name)) {
            found.statements.push_back({one.begin, one.end, one.kind == Kind::Open ? one.end : 0});
            is_in_found_block = one.kind == Kind::Open;
        }
        if (one.kind == Kind::Open && depth++ == 0 && !scope.empty())
            is_in_scope = found.end ? one.name == "@override:" + scope : speaks_of(one, scope);
        if (one.kind != Kind::Close) continue;
        if (--depth == scope_depth && std::exchange(is_in_found_block, false)) found.statements.back().end = one.end;
        if (depth < scope_depth && is_in_scope) found.end = one.begin;
    }
    return found;
}

Block Editor::resolved(const std::string& scope) const {
    Block whole = resolved();
    if (scope.empty()) return whole;
    return whole.block(scope);
}

void Editor::patch(const std::string& scope, const std::string& name, std::span<const Block> blocks) {
    std::vector<Span> own = find(scope, name).statements;
    std::erase_if(own, [](Span span) { return span.body == 0; });
    for (std::size_t i = own.size(); i-- > 0;) i < blocks.size() ? patch_body(own[i], blocks[i]) : erase(own[i]);
    for (const Block& block : blocks | std::views::drop(own.size())) append(scope, write(block));
}

void Editor::patch_body(Span block, const Block& wanted) {
    const std::size_t length = block.end - 1 - block.body, line = text_.find_last_of('\n', block.begin) + 1;
    Editor body(text_.substr(block.body, length), file_, host_);
    body.line_end_ = line_end_;
    body.indent_ = (line == 0 ? "" : text_.substr(line, text_.find_first_not_of(" \t", line) - line)) + "  ";

    const Block before = body.resolved();
    for (const Parameter& one : before.parameters) {
        if (!wanted.find(one.name)) body.remove("", one.name);
    }
    for (const Parameter& one : wanted.parameters) {
        const Parameter* old = before.find(one.name);
        if (&one == wanted.find(one.name) && (!old || old->value != one.value)) body.set("", one);
    }
    std::set<std::string> names;
    for (const Block* parent : {&before, &wanted}) {
        for (const Block& inner : parent->blocks) names.insert(inner.name);
    }
    for (const std::string& name : names) body.set("", name, blocks_named(wanted, name));
    text_.replace(block.body, length, body.text_);
}

void Editor::replace(const std::string& scope, const std::string& name, const std::string& statement) {
    const Found found = find(scope, name);
    if (found.statements.empty()) return append(scope, statement);
    for (const Span span : found.statements | std::views::drop(1) | std::views::reverse) erase(span);
    const std::size_t begin = found.statements.front().begin, end = found.statements.front().end;
    const std::string_view after = trim(std::string_view(text_).substr(end));
    const bool is_last = after.empty() || after.starts_with("//") || after.find_first_of("\r\n}") == 0;
    text_.replace(begin, end - begin, statement + (text_[end - 1] == ';' || !is_last ? ";" : ""));
}

void Editor::append(const std::string& scope, const std::string& statement) {
    if (!find(scope, "").end)
        append("", write_name(resolved().find_block(scope) ? "@override:" + scope : scope) + "{\n}");
    std::size_t at = find(scope, "").end.value();
    while (at > 0 && (text_[at - 1] == ' ' || text_[at - 1] == '\t')) --at;
    const bool starts_line =
        without_byte_order_mark(std::string_view(text_).substr(0, at)).empty() || text_[at - 1] == '\n';
    text_.insert(at, (starts_line ? "" : with_line_ends("", "")) +
                         with_line_ends(statement, scope.empty() ? indent_ : "  "));
}

/// With its line, if nothing else stands there.
void Editor::erase(Span span) {
    const std::size_t line = span.begin == 0 ? 0 : text_.find_last_of('\n', span.begin - 1) + 1;
    const std::size_t next = std::min(text_.find_first_not_of(" \t\r", span.end), text_.size());
    const bool is_alone =
        text_.find_first_not_of(" \t", line) == span.begin && (next == text_.size() || text_[next] == '\n');
    if (is_alone) span = {line, next + 1};
    while (!is_alone && span.end < text_.size() && text_[span.end] == ' ') ++span.end;
    text_.erase(span.begin, span.end - span.begin);
}

std::string Editor::with_line_ends(std::string_view lines, std::string_view indent) const {
    std::string ended;
    for (const std::string_view line : split(lines, '\n')) ended.append(indent).append(line).append(line_end_);
    return ended;
}

} // namespace smelt::blk
