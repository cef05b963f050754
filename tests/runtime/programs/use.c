#include "use.h"

#include <smelt.h>

#include <stdlib.h>
#include <string.h>

enum { MOST_ITEMS = 1 << 16, MOST_MEMORY = 1 << 26 };
static SmeltTransform pose[MOST_ITEMS];
static SmeltMatrix matrices[MOST_ITEMS];
static float weights[MOST_ITEMS];
static volatile size_t seen;
static size_t allocated;

static void* allocate(void* user, size_t size) {
    (void)user;
    if (size > MOST_MEMORY) return NULL;
    allocated += size;
    return malloc(size);
}

static void release(void* user, void* memory, size_t size) {
    (void)user;
    allocated -= size;
    free(memory);
}

static void touch(const void* bytes, size_t size) {
    if (size > 0) seen += ((const uint8_t*)bytes)[0] + ((const uint8_t*)bytes)[size - 1];
}

static void use_clip(const SmeltClip* clip) {
    const char* names[4];
    for (int step = 0; step <= 6; ++step) smelt_clip_sample(clip, clip->duration * step / 6, pose, weights);
    smelt_clip_root_motion(clip, 0.1, 2.3);
    for (uint32_t i = smelt_clip_events(clip, 0, 9, names, 4); i > 0; --i) seen += strlen(names[i - 1]);
    seen += strlen(clip->skeleton);
}

static void use_texture(const SmeltTexture* texture) {
    for (uint32_t i = 0; i < texture->level_count; ++i) {
        const SmeltTextureLevel* level = &texture->levels[i];
        touch(level->bytes, (texture->slices - 1) * level->slice_stride + level->size);
    }
}

static void use_draw(const SmeltMeshView* view, const SmeltSubset* subset, const SmeltDraw* draw) {
    for (size_t i = 0; i < draw->indices.count; ++i) {
        uint32_t index = 0;
        memcpy(&index, view->indices + draw->indices.offset + i * subset->index_size, subset->index_size);
        touch(view->vertices + subset->vertices.offset + (size_t)index * subset->vertex_size, subset->vertex_size);
    }
}

static void use_mesh(const SmeltMeshView* view) {
    const SmeltMesh* mesh = view->file;
    smelt_mesh_place_nodes(mesh, NULL, 0, matrices);
    for (uint32_t i = 0; i < mesh->nodes.count; ++i) {
        const SmeltNode* node = &SMELT_ITEMS(SmeltNode, mesh, mesh->nodes)[i];
        const SmeltLod* lod = smelt_node_lod(mesh, node, 1);
        seen += strlen(SMELT_TEXT(mesh, node->name));
        for (uint32_t s = 0; lod && s < lod->draws.count; ++s) {
            const SmeltNodeMesh* own = &SMELT_ITEMS(SmeltNodeMesh, mesh, mesh->meshes)[node->mesh];
            use_draw(view, &SMELT_ITEMS(SmeltSubset, mesh, own->subsets)[s],
                     &SMELT_ITEMS(SmeltDraw, mesh, lod->draws)[s]);
        }
    }
}

static void use_entry(void* store, const SmeltEntry* entry) {
    const SmeltMipChoice small = {SMELT_QUALITY_LOW, 1, 0};
    SmeltBlob blob;
    SmeltTexture texture;
    SmeltEntry found;
    if (smelt_load(store, entry->name, &blob).code == SMELT_OK) touch(blob.bytes, blob.size);
    if (smelt_load_texture(store, entry->name, &small, &texture).code == SMELT_OK) use_texture(&texture);
    smelt_find_id(store, entry->id, &found);
    smelt_release(store, &blob);
    smelt_release(store, &texture.blob);
}

int use_product(const void* bytes, size_t size) {
    const SmeltAllocator allocator = {allocate, release, NULL};
    SmeltStore* store;
    SmeltClip clip;
    SmeltClipSet set;
    SmeltTexture texture;
    SmeltMeshView mesh;
    const SmeltSkeleton* skeleton;
    const SmeltMaterial* material;
    int opened = 1;
    smelt_store_create(&store, &allocator, NULL);
    if (smelt_clip_open(&clip, bytes, size).code == SMELT_OK) {
        use_clip(&clip);
    } else if (smelt_clip_set_open(&set, bytes, size).code == SMELT_OK) {
        for (uint32_t i = 0; i < set.count; ++i) {
            if (smelt_clip_set_find(&set, smelt_clip_set_name(&set, i), &clip).code == SMELT_OK) use_clip(&clip);
        }
    } else if (smelt_texture_open(&texture, bytes, size).code == SMELT_OK) {
        use_texture(&texture);
    } else if (smelt_mesh_open(&mesh, store, bytes, size).code == SMELT_OK) {
        use_mesh(&mesh);
        smelt_release(store, &mesh.decoded);
    } else if (smelt_skeleton_open(&skeleton, bytes, size).code == SMELT_OK) {
        smelt_pose_to_object(skeleton, SMELT_ITEMS(SmeltTransform, skeleton, skeleton->bind_pose), matrices);
        smelt_skeleton_find(skeleton, "none");
    } else if (smelt_material_open(&material, bytes, size).code == SMELT_OK) {
        const SmeltTextureSlot* slot = smelt_material_texture(material, "base_color");
        if (slot) seen += strlen(SMELT_TEXT(material, slot->texture));
        smelt_material_numbers(material, "tint", weights, MOST_ITEMS);
    } else {
        opened = smelt_mount_memory(store, bytes, size).code == SMELT_OK;
        smelt_list(store, use_entry, store);
        opened = opened && smelt_verify(store).code == SMELT_OK;
    }
    smelt_store_destroy(store);
    if (allocated != 0) abort();
    return opened;
}
