#include "dialects/cryengine/rc/job_file.hpp"

#include "base/paths.hpp"
#include "base/text.hpp"
#include "dialects/cryengine/models/xml.hpp"
#include "os/files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <deque>

namespace smelt::cryengine::rc {
namespace {

/// Of `Run`, `if` and `Include` inside each other.
constexpr int deepest = 64;
/// Groups that each run the next one twice would take years.
constexpr int most_elements_run = 100'000;
constexpr std::size_t longest_value = 1 << 16;

class Interpreter {
public:
    Interpreter(Options options, const JobRunner& run) : properties_(std::move(options)), run_(run) {}

    void run() {
        const XmlFile& file = load(properties_.locate(properties_.text("job")));
        const std::string target = properties_.text("jobtarget");
        if (target.empty()) return run_children(file, file.root(), 0);
        // The target may stand in another file, and needs the properties that come before it.
        for (const pugi::xml_node node : file.root().children()) {
            if (is_named(node, "Properties") || is_named(node, "DefaultProperties")) run_element(file, node, 0);
            if (is_named(node, "Include")) include(file, node);
        }
        run_group(target, 0);
    }

private:
    const XmlFile& load(const std::string& path) {
        const auto known = std::ranges::find(files_, path, &XmlFile::path);
        return known != files_.end() ? *known : files_.emplace_back(os::read_file(path), path);
    }

    const XmlFile& include(const XmlFile& from, pugi::xml_node node) {
        const std::string name = properties_.translate(expand(attribute_of(node, "file")));
        return load(properties_.locate(join_path(folder_of(from.path), name)));
    }

    std::string expand(std::string_view text) const {
        std::string result;
        for (std::size_t at = 0; (at = text.find("${")) != text.npos;) {
            const std::size_t end = text.find('}', at);
            if (end == text.npos) throw Error("a ${ lacks its }");
            const std::string name(text.substr(at + 2, end - at - 2));
            if (!properties_.has(fold_case(name))) throw Error(fmt::format("the property '{}' isn't set", name));
            result.append(text.substr(0, at)).append(properties_.text(fold_case(name)));
            if (result.size() > longest_value) throw Error("a value is longer than " + describe_size(longest_value));
            text.remove_prefix(end + 1);
        }
        return result.append(text);
    }

    Properties attributes_of(pugi::xml_node node) const {
        Properties all;
        for (const pugi::xml_attribute attribute : node.attributes())
            all[fold_case(attribute.name())] = expand(attribute.value());
        return all;
    }

    void run_children(const XmlFile& file, pugi::xml_node parent, int depth) {
        if (depth > deepest) throw Error(fmt::format("elements run each other more than {} deep", deepest));
        for (const pugi::xml_node node : parent.children()) {
            if (goes_on_) run_element(file, node, depth);
        }
    }

    /// Any other element is a group, which only `Run` and /jobtarget run.
    void run_element(const XmlFile& file, pugi::xml_node node, int depth) try {
        if (++elements_run_ > most_elements_run)
            throw Error(fmt::format("more than {} elements are run", most_elements_run));
        if (is_named(node, "Properties") || is_named(node, "DefaultProperties")) {
            for (const pugi::xml_attribute attribute : node.attributes()) {
                const std::string key = fold_case(attribute.name());
                if (is_named(node, "Properties") || !properties_.has(key))
                    properties_.values[key] = expand(attribute.value());
            }
        } else if (is_named(node, "if") || is_named(node, "ifnot")) {
            const auto holds = [&](const auto& test) {
                return fold_case(properties_.text(test.first)) == fold_case(test.second);
            };
            if (std::ranges::any_of(attributes_of(node), holds) == is_named(node, "if"))
                run_children(file, node, depth + 1);
        } else if (is_named(node, "Job")) {
            Properties attributes = attributes_of(node);
            const auto input = attributes.extract("input");
            const Options options = properties_.with(attributes);
            if (!input && !options.has("listfile")) throw Error("this job has no `input`");
            goes_on_ = run_(input ? input.mapped() : "", options, attributes);
        } else if (is_named(node, "Run")) {
            run_group(expand(attribute_of(node, "Job")), depth + 1);
        } else if (is_named(node, "Include")) {
            const XmlFile& other = include(file, node);
            run_children(other, other.root(), depth + 1);
        }
    } catch (const Error& error) {
        throw error.at(file.place_of(node));
    }

    void run_group(const std::string& name, int depth) {
        for (const XmlFile& file : files_) {
            if (const pugi::xml_node group = child_named(file.root(), name)) return run_children(file, group, depth);
        }
        throw Error(Place{depth == 0 ? files_.front().path : ""}, fmt::format("there is no element '{}' to run", name));
    }

    Options properties_;
    const JobRunner& run_;
    std::deque<XmlFile> files_;
    int elements_run_ = 0;
    bool goes_on_ = true;
};

} // namespace

void run_job_file(const Options& options, const JobRunner& run) {
    Interpreter(options, run).run();
}

} // namespace smelt::cryengine::rc
