// A system that has no memfd_create, or forbids it.
int memfd_create(const char *name, unsigned flags) {
  (void)name;
  (void)flags;
  return -1;
}
