// A library that is linked against HIP, as rocBLAS is.
int hipInit(unsigned flags);

void *its_hip_init(void) { return hipInit; }
