// The source of the files beside it. It uses nothing of ROCm's, so they are ours alone.
struct Range { int low, high; };
extern "C" __global__ void plain(Range range, int *out) { *out = range.high - range.low; }
template <int N> __global__ void plus(int *out) { *out = 1000 + N; }
