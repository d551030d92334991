#include "host.h"

struct host host = {.marker = HOST_MARKER};

// Lets the shim tell where the namespace's interposers end.
const char rocm_loader_anchor = 1;
