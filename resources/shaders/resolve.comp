#version 440
#extension GL_GOOGLE_include_directive : require

#include "resolve.glsl"
