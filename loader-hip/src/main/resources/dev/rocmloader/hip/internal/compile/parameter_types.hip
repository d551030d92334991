// Follows a user's source, whose macros may redefine any ordinary name. An instance of
// rocm_loader_types has a kernel's number and its parameters' types in its symbol.
template <class rocm_loader_T>
struct rocm_loader_type {
  enum { rocm_loader_code = __is_enum(rocm_loader_T) };
};
template <class rocm_loader_T>
struct rocm_loader_type<rocm_loader_T *> {
  enum { rocm_loader_code = 3 };
};
template <class rocm_loader_T>
struct rocm_loader_type<const rocm_loader_T *> {
  enum { rocm_loader_code = 4 };
};
#define ROCM_LOADER_TYPE(value, code)        \
  template <>                                \
  struct rocm_loader_type<decltype(value)> { \
    enum { rocm_loader_code = code };        \
  };
ROCM_LOADER_TYPE(0, 1)
ROCM_LOADER_TYPE(0u, 1)
ROCM_LOADER_TYPE(0l, 1)
ROCM_LOADER_TYPE(0ul, 1)
ROCM_LOADER_TYPE(0ll, 1)
ROCM_LOADER_TYPE(0ull, 1)
ROCM_LOADER_TYPE(0.f, 2)
ROCM_LOADER_TYPE(0., 2)

template <int...>
struct rocm_loader_codes {};
template <int rocm_loader_N, class... rocm_loader_T>
__device__ rocm_loader_codes<rocm_loader_N, rocm_loader_type<rocm_loader_T>::rocm_loader_code...>
rocm_loader_describe(void (*)(rocm_loader_T...));
template <class>
__global__ void rocm_loader_types() {}
