#include "engine/publisher.hpp"

#include "base/text.hpp"

#include <fmt/core.h>

#include <set>

namespace smelt::engine {

Publisher::Publisher(Workspace& workspace, const Roster& roster, std::size_t platform, bool is_settled)
    : workspace_(workspace), roster_(roster), platform_(platform), is_settled_(is_settled),
      folder_(workspace, roster.catalog().folder(platform)) {
    if (!is_settled) gather_claims();
}

void Publisher::gather_claims() {
    std::call_once(claims_gathered_, [&] {
        const Catalog& catalog = roster_.catalog();
        const RecordTable& table = workspace_.state().table(catalog.folder(platform_));
        claims_.reserve(catalog.assets.size());
        Record record;
        for (std::size_t asset = 0; asset < catalog.assets.size(); ++asset) {
            if (!table.find(catalog.assets[asset].name, record)) record = {};
            for (Claim& claim : claims_of(asset, record)) claims_.add(std::move(claim));
        }
    });
}

std::vector<Claim> Publisher::claims_of(std::size_t asset, const Record& record) const {
    std::vector<Claim> claims;
    const Asset& owner = roster_.at(asset);
    for (const NamePattern& name : (*owner.recipes)[platform_].declared_products) {
        if (!owner.on_demand && !owner.problem) claims.push_back({asset, name.resolve(owner.base_name())});
    }
    for (const Product& product : record.products) claims.push_back({asset, product.name});
    for (const std::string& name : record.withheld) claims.push_back({asset, name});
    return claims;
}

void Publisher::remove_orphan(const std::string& name, Record& record, bool last_call) {
    gather_claims();
    folder_.release(record.products,
                    [&](const Product& product) { return last_call || !claims_.is_claimed(product.name); });
    if (last_call) workspace_.state().erase(roster_.catalog().folder(platform_), name);
}

void Publisher::withdraw_claims(std::size_t asset, const Record& record) {
    gather_claims();
    for (const Claim& claim : claims_of(asset, record)) claims_.remove(claim);
}

bool Publisher::claim(const Job& job, const Record& attempt) {
    const bool keeps_its_names = !job.record.failed && std::ranges::equal(job.record.products, attempt.products, {},
                                                                          &Product::name, &Product::name);
    if (is_settled_ && keeps_its_names) return true;
    gather_claims();
    const std::size_t asset = job.target.asset;
    const std::lock_guard lock(mutex_);
    for (const Claim& claim : claims_of(asset, job.record)) claims_.remove(claim);
    for (Claim& claim : claims_of(asset, attempt)) claims_.add(std::move(claim));
    const auto is_free = [&](const Product& product) { return claims_.rivals({asset, product.name}).empty(); };
    if (std::ranges::all_of(attempt.products, is_free)) return true;

    // Its old files stay while it waits, and so must its claims on them. It asks again when the wait is over.
    if (!job.deferred) {
        for (const Product& product : job.record.products) claims_.add({asset, product.name});
    }
    return false;
}

bool Publisher::has_rivals(const Job& job, const Product& product) {
    const std::lock_guard lock(mutex_);
    return !claims_.rivals({job.target.asset, product.name}).empty();
}

void Publisher::publish(Job& job, Record attempt, const OutputFolder::BlobSource& blob) {
    if (job.deferred) {
        std::erase_if(attempt.products, [&](const Product& product) {
            if (!has_rivals(job, product)) return false;
            attempt.withheld.push_back(product.name);
            return true;
        });
    }
    // Somebody may be deleting the output folder, which is no fault of the asset's.
    constexpr int most_tries = 4;
    for (int tries = 1;; ++tries) {
        try {
            folder_.replace(job.asset.name, job.record.products, attempt, blob);
            break;
        } catch (const Error&) {
            if (tries == most_tries) throw;
        }
    }
    job.record = std::move(attempt);
}

void Publisher::lose_clash(Job& job, const Claim& claim) {
    std::set<std::string> others;
    std::string name = claim.product;
    bool is_also_folder = false;
    for (const Claim& rival : claims_.rivals(claim)) {
        others.insert(roster_.at(rival.asset).name);
        if (fold_case(rival.product) == fold_case(claim.product)) continue;
        is_also_folder = true;
        if (rival.product.size() < name.size()) name = rival.product;
    }
    const Error clash({job.asset.source},
                      fmt::format("'{}' and '{}' both make '{}'{}", job.asset.name,
                                  join(std::vector(others.begin(), others.end()), "' and '"), name,
                                  is_also_folder ? ", as a file and as a folder" : ""),
                      "rename one, or give it another `name` in a rule");
    Record& record = job.record;
    record.diagnostics.push_back(clash.diagnostic());
    record.failed = true;
    if (std::ranges::count(record.withheld, claim.product) == 0) record.withheld.push_back(claim.product);
    folder_.release(record.products, [&](const Product& product) { return product.name == claim.product; });
}

} // namespace smelt::engine
