// A library whose thread-local variable ld.so must initialise in every thread that exists.
static __thread int value __attribute__((tls_model("initial-exec"))) = 5;

int static_tls_value(void) { return value++; }
