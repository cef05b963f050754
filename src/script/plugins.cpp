#include "script/plugins.hpp"
#include <cstdlib>
namespace smelt::script {
std::vector<PluginPart> describe_plugin(const std::string&, const std::string&, bool) { return {}; }
void serve_plugin_description(const std::string&) { std::abort(); }
std::function<void(engine::Context&)> load_plugin_part(const std::string&) { return {}; }
}
