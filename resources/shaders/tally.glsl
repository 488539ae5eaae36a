// The device's own count of the items that it saw and dropped (gpu/engine/tally.h). A group counts in shared memory,
// and adds to the totals once.

const uint reasons = 6u;
const uint seenCell = reasons;

layout(std430, binding = 0) buffer Tally {
    uint counts[reasons + 1u];
    uint firstBadInverted; // inverted, so that a cleared buffer means none
} tally;

shared uint groupCounts[reasons + 1u];

void beginTally() {
    if (gl_LocalInvocationID.x <= seenCell) {
        groupCounts[gl_LocalInvocationID.x] = 0u;
    }
    barrier();
}

void countDropped(uint reason) {
    atomicAdd(groupCounts[reason], 1u);
}

void endTally(uint seen) {
    atomicAdd(groupCounts[seenCell], seen);
    barrier();
    uint cell = gl_LocalInvocationID.x;
    if (cell <= seenCell && groupCounts[cell] != 0u) {
        atomicAdd(tally.counts[cell], groupCounts[cell]);
    }
}
