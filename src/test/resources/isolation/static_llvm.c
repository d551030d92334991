// A host library with LLVM linked in, as a compiler's JNI library has.
void LLVMParseCommandLineOptions(int count, const char *const *words, const char *overview);
void *LLVMContextCreate(void);

void *start_llvm(void) {
  LLVMParseCommandLineOptions(1, (const char *[]){"host"}, "");
  return LLVMContextCreate();
}
