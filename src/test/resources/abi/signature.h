// Spells a C function's type as the Java tables do, so that the compiler can compare the two.
#include <cstddef>
#include <string_view>
#include <type_traits>

template <typename T>
constexpr char letter() {
  if constexpr (std::is_void_v<T>) {
    return 'v';
  } else if constexpr (std::is_pointer_v<T>) {
    return 'p';
  } else if constexpr (std::is_floating_point_v<T> || sizeof(T) > 8) {
    return '!';  // These travel in other registers, or on the stack.
  } else {
    return sizeof(T) == 8 ? 'l' : sizeof(T) == 4 ? 'i' : sizeof(T) == 2 ? 's' : 'b';
  }
}

template <typename Result, typename... Parameters>
constexpr bool has_signature(Result (*)(Parameters...), std::string_view expected) {
  const char found[] = {letter<Result>(), '(', letter<Parameters>()..., ')'};
  return std::string_view(found, sizeof found) == expected;
}
