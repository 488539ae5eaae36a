// A workgroup counts a rectangle of bins in shared memory, a byte for each. It lies around the group's first rows.
// A bin's count in the grid must be one word, which may pass through negative values.

const uint counterWords = 4032u;
shared uint counters[counterWords];
shared uint firstRows[3]; // the sums of their columns and their rows, and their number

uvec2 hotCorner;
uvec2 hotSize;

void clearCounters() {
    for (uint word = gl_LocalInvocationID.x; word < counterWords; word += groupSize) {
        counters[word] = 0u;
    }
    if (gl_LocalInvocationID.x < 3u) {
        firstRows[gl_LocalInvocationID.x] = 0u;
    }
}

void placeCounters(Place first) {
    if (first.id < parameters.bins) {
        atomicAdd(firstRows[0], first.bin.x);
        atomicAdd(firstRows[1], first.bin.y);
        atomicAdd(firstRows[2], 1u);
    }
    barrier();
    uvec2 grid = gridSize();
    hotSize.x = min(grid.x, 4u * counterWords / min(grid.y, 128u));
    hotSize.y = min(grid.y, 4u * counterWords / hotSize.x);
    uvec2 centre = uvec2(firstRows[0], firstRows[1]) / max(firstRows[2], 1u);
    hotCorner = min(max(centre, hotSize / 2u) - hotSize / 2u, grid - hotSize);
}

void countForCounter(uint counter, uint rows) {
    if (counter < hotSize.x * hotSize.y) {
        uvec2 bin = hotCorner + uvec2(counter / hotSize.y, counter % hotSize.y);
        countInCell(bin.x * gridSize().y + bin.y, rows);
    }
}

void countPlace(Place place) {
    uvec2 within = place.bin - hotCorner;
    if (place.id >= parameters.bins || within.x >= hotSize.x || within.y >= hotSize.y) {
        countRow(place.id);
        return;
    }
    uint counter = within.x * hotSize.y + within.y;
    uint shift = 8u * (counter % 4u);
    // One invocation sees a byte wrap. It moves 256 rows to the grid, and takes back the 1 that the wrap gave the
    // next byte, which may have wrapped in turn.
    for (uint bytes = atomicAdd(counters[counter / 4u], 1u << shift) >> shift; (bytes & 255u) == 255u; bytes >>= 8) {
        countForCounter(counter, 256u);
        if (++counter % 4u != 0u) {
            countForCounter(counter, ~0u);
        }
    }
}

void emptyCounters() {
    for (uint word = gl_LocalInvocationID.x; word < counterWords; word += groupSize) {
        uint counter = 4u * word;
        for (uint bytes = counters[word]; bytes != 0u; bytes >>= 8, ++counter) {
            if ((bytes & 255u) != 0u) {
                countForCounter(counter, bytes & 255u);
            }
        }
    }
}
