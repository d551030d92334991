// Stands in for HIP, HSA and comgr where a test needs an installation but no runtime.
int hipInit(unsigned flags) { return (int)flags + 40; }
