// HIPRTC has half precision built in, and HIP 5.2's header would declare it again.
#ifndef __HIP__
#include <cuda_fp16.h>
#endif
