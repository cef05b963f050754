#include "engine/journal.hpp"

#include "base/byte_io.hpp"
#include "base/paths.hpp"
#include "base/text.hpp"
#include "engine/staging.hpp"
#include "os/files.hpp"
#include "os/folders.hpp"

namespace smelt::engine {
namespace {

constexpr std::string_view header = "smelt journal 1\n";
constexpr std::size_t texts_per_product = 4;

void add_products(Bytes& bytes, std::string_view platform, std::string_view asset, const Record& record) {
    for (const Product& product : record.products) {
        for (const std::string_view text : {platform, {product.name}, asset, {record.source.name}}) {
            append(bytes, as_bytes(text));
            bytes.push_back(0);
        }
    }
}

/// Those of whole entries. After an entry that a full disk cut short, the header comes again.
std::vector<std::string_view> texts_of(std::string_view journal) {
    std::vector<std::string_view> texts;
    for (std::size_t at = journal.find(header); at != journal.npos;) {
        const std::size_t begin = at + header.size();
        at = journal.find(header, begin);
        const auto part = split(journal.substr(begin, at - begin), '\0');
        // What follows the last NUL is empty, or cut short.
        texts.insert(texts.end(), part.begin(), part.end());
        texts.resize((texts.size() - 1) / texts_per_product * texts_per_product);
    }
    return texts;
}

/// Somebody may delete the output folder during a build, or between two of the agent's.
void notice_loss(const std::string& path, bool& exists, auto& outdated) {
    if (!exists || os::stamp_of(path)) return;
    exists = false;
    outdated = true;
}

} // namespace

Journal::Journal(std::string output_folder, State& state, bool read_only)
    : folder_(std::move(output_folder)), path_(join_path(folder_, ".smelt-journal")), state_(state),
      read_only_(read_only) {}

void Journal::recover() {
    const auto stamp = os::stamp_of(path_);
    exists_ = stamp.has_value();
    if (stamp.value_or(os::FileStamp{}) == state_.journal_stamp()) return;

    const Bytes bytes = exists_ ? os::read_file(path_) : Bytes();
    const auto texts = texts_of(as_text(bytes));
    std::map<std::pair<std::string, std::string_view>, Record> recovered;
    for (std::size_t i = 0; i < texts.size(); i += texts_per_product) {
        const std::string platform(texts[i]), product(texts[i + 1]);
        const std::string_view asset = texts[i + 2], source = texts[i + 3];
        const std::string path = join_path(platform, product);
        if (!stays_inside(path) || !os::stamp_of(join_path(folder_, path))) continue;

        const auto [entry, is_new] = recovered.try_emplace({platform, asset});
        Record& record = entry->second;
        if (is_new && !state_.table(platform).find(asset, record)) record.source.name = source;
        if (std::ranges::count(record.products, product, &Product::name) > 0) continue;
        record.products.push_back({product});
        record.recipe = {};
    }
    for (const auto& [key, record] : recovered) {
        if (record.recipe == Digest{}) state_.put(key.first, key.second, record);
    }
    outdated_ = true;
    settle();
}

void Journal::note(const std::string& platform, std::string_view asset, const Record& record) {
    if (read_only_) return;
    const std::lock_guard lock(mutex_);
    notice_loss(path_, exists_, outdated_);
    Bytes bytes = to_bytes(exists_ ? "" : header);
    add_products(bytes, platform, asset, record);
    try {
        os::append_to_file(path_, bytes);
    } catch (const Error&) {
        outdated_ = true; // Part of the entry may be there.
        exists_ = false;
        throw;
    }
    exists_ = true;
}

void Journal::settle() {
    state_.settle();
    if (read_only_) return;
    notice_loss(path_, exists_, outdated_);
    const std::string staging = staging_folder_in(folder_);
    if (outdated_) {
        Bytes bytes = to_bytes(header);
        Record record;
        for (const std::string& platform : state_.platforms()) {
            for (const auto name : state_.table(platform).names()) {
                state_.table(platform).find(name, record);
                add_products(bytes, platform, name, record);
            }
        }
        exists_ = bytes.size() > header.size();
        if (exists_) os::StagedFile(staging, bytes).commit(path_);
        if (!exists_) os::remove_file(path_);
        outdated_ = false;
    }
    if (os::is_folder(staging)) os::remove_tree(staging);
    state_.set_journal_stamp(os::stamp_of(path_).value_or(os::FileStamp{}));
}

} // namespace smelt::engine
