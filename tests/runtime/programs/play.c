/* Prints a hash of all that a clip gives at 500 times: play FILE. It needs none of the runtime's dependencies. */

#include <smelt.h>

#include <stdio.h>

static unsigned long mix(unsigned long hash, const void* bytes, size_t size) {
    for (size_t i = 0; i < size; ++i) hash = (hash * 31 + ((const unsigned char*)bytes)[i]) % 1000000007;
    return hash;
}

int main(int count, char** words) {
    static uint32_t bytes[1 << 18];
    static SmeltTransform pose[256], other[256];
    static float weights[256];
    FILE* file = count == 2 ? fopen(words[1], "rb") : NULL;
    SmeltClip clip;
    unsigned long hash = 0;
    if (!file || smelt_clip_open(&clip, bytes, fread(bytes, 1, sizeof bytes, file)).code != SMELT_OK) return 1;
    if (clip.joint_count > 256 || clip.weight_count > 256) return 1;

    for (int step = 0; step < 500; ++step) {
        smelt_clip_sample(&clip, clip.duration * step / 499, pose, weights);
        smelt_clip_sample_frame(&clip, step, other, NULL, NULL);
        smelt_pose_blend(pose, other, 0.25F, clip.joint_count, other);
        hash = mix(mix(mix(hash, pose, sizeof pose), other, sizeof other), weights, sizeof weights);
    }
    printf("%lu\n", hash);
    return 0;
}
