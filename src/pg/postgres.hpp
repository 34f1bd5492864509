// Includes postgres.h. It comes after all other headers but the server's own, because its macros
// break the standard library's and Boost's.
#pragma once

extern "C" {
#include "postgres.h"

#include "fmgr.h"
#if PG_VERSION_NUM >= 160000
#include "varatt.h"
#endif
}
