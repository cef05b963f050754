#pragma once

// The object graph. FBX 7 tells objects apart by number and keeps a model's mesh, light or camera in an object of its
// own. FBX 6 uses names and keeps them inside the model. Both look like the first from here on.

#include "model/fbx/container.hpp"
#include "model/fbx/properties.hpp"

#include <deque>
#include <unordered_map>

namespace smelt::model::fbx {

struct Object;

struct Link {
    const Object* object;
    /// The property that it feeds; empty if it belongs to the whole object.
    std::string_view property;
};

struct Object {
    const Record* record = &no_record;
    /// Such as "Model", "Geometry" or "Deformer".
    std::string_view kind;
    /// Such as "LimbNode", "Mesh" or "Cluster".
    std::string_view type;
    std::string name;
    PropertyTable properties;
    /// What is connected to it, and what it is connected to, in the file's order.
    std::vector<Link> sources;
    std::vector<Link> targets;

    const Record& operator[](std::string_view child) const { return (*record)[child]; }

    /// Those that belong to the whole object. An empty type matches any.
    std::vector<const Object*> parts(std::string_view of_kind, std::string_view of_type = {}) const;
    /// The first such, or null.
    const Object* part(std::string_view of_kind, std::string_view of_type = {}) const;

    /// Throws Error with its name before the problem.
    [[noreturn]] void fail(const Record& where, std::string_view problem) const;
};

class Document {
public:
    /// The bytes must outlive it. Throws Error if they aren't a whole FBX file.
    explicit Document(ByteView file);
    Document(const Document&) = delete;
    Document& operator=(const Document&) = delete;

    const Record& root() const { return container_.records.front(); }
    std::int64_t version() const { return container_.version; }
    bool has_ids() const { return has_ids_; }
    /// The program or library that wrote it.
    std::string_view creator() const;
    const PropertyTable& settings() const { return settings_; }

    /// In the file's order.
    const std::deque<Object>& objects() const { return objects_; }
    /// By its number or, in FBX 6, its full name; null if there is none.
    const Object* find(const Value& id) const { return look_up(id); }

private:
    void check_sections() const;
    void read_templates();
    void add_object(const Record& record);
    void add_inline_attribute(Object& model);
    void connect(const Record& connection);
    Object* look_up(const Value& id) const;

    Container container_;
    bool has_ids_ = true;
    PropertyTable settings_;
    std::unordered_map<std::string_view, PropertyTable> templates_;
    std::deque<Object> objects_;
    std::unordered_map<std::int64_t, Object*> by_number_;
    std::unordered_map<std::string_view, Object*> by_name_;
    /// By model, in FBX 6.
    std::unordered_map<const Object*, Object*> inline_meshes_;
};

} // namespace smelt::model::fbx
