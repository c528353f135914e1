// What nvcc declares before it reads a source. Names of our own, and all parameters, are reserved
// ones, so that no macro of the user's can reach into these headers.
#pragma once
#pragma clang system_header

#include "qualifiers.h"
#include "vectors.h"
#include "threads.h"
#include "math.h"
#include "intrinsics.h"
#include "atomics.h"
#include "warps.h"
#include "libc.h"
#include "runtime.h"
#include "textures.h"
