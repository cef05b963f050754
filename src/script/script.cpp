#include "script/script.hpp"
namespace smelt::script {
struct Script::Parts { Declarations d; };
Script::Script(const std::string&, Setup) : parts_(new Parts) {}
Script::~Script() = default;
const Declarations& Script::declarations() const { return parts_->d; }
void Script::prepare(const Surroundings&) {}
std::optional<engine::Asset> Script::make_asset(const std::string&) const { return {}; }
Place Script::rule_for(const std::string&) const { return {}; }
engine::Answerers Script::answerers() const { return {}; }
std::vector<Diagnostic> Script::warnings() const { return {}; }
std::function<void(engine::Context&)> load_rule(const std::string&, engine::Compilers, const engine::Loader&) { return {}; }
}
