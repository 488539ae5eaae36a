// What every shader shares. Storage buffers take bindings 0 to 5, and a shader's own parameters 7.
//
// Only what translates to HLSL and MSL is used: 32-bit integers, their atomics, and shared memory. The one
// exception is the atomic64 variant. Loops stay short, because some drivers end them after 65,535 iterations.

const uint groupSize = 256u;
layout(local_size_x = 256) in;

// The items [first, end) of this dispatch. The host splits work that needs too many groups.
layout(std140, binding = 6) uniform Span {
    uint first;
    uint end;
} span;

// This invocation's item number `turn` of `turns`. Neighbouring invocations get neighbouring items.
uint itemAt(uint turn, uint turns) {
    return span.first + (gl_WorkGroupID.x * turns + turn) * groupSize + gl_LocalInvocationID.x;
}
