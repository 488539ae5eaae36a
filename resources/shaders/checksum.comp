#version 440
#extension GL_GOOGLE_include_directive : require
#include "dispatch.glsl"

// Sums what the device really holds, for the host to compare with what it sent (core/cpu/checksum.cpp).

layout(std430, binding = 0) readonly buffer Words { uint words[]; };
layout(std430, binding = 1) buffer Checksum { uint checksum; };

const uint turns = 32u;
shared uint groupSum;

void main() {
    if (gl_LocalInvocationID.x == 0u) {
        groupSum = 0u;
    }
    barrier();

    uint sum = 0u;
    for (uint turn = 0u; turn < turns; ++turn) {
        uint item = itemAt(turn, turns);
        if (item < span.end) {
            uint mixed = (words[item] + item * 0x85EBCA6Bu) * 0x9E3779B1u;
            sum += mixed ^ (mixed >> 15);
        }
    }
    atomicAdd(groupSum, sum);
    barrier();

    if (gl_LocalInvocationID.x == 0u) {
        atomicAdd(checksum, groupSum);
    }
}
