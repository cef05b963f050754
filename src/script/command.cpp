#include "script/command.hpp"
#include "script/tool.hpp"
namespace smelt::script {
engine::Compiler command_compiler() { return {.type = "command"}; }
std::vector<Bytes> run_tool(engine::Context&, const ToolRun&) { throw Error("placeholder"); }
}
