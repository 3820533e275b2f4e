// After a login, gives the level of risk as samples come: monitor-cpp ID TRAIT FILE...

#include <iostream>
#include <ipse/ipse.hpp>

int main(int argc, char** argv) try {
  if (argc < 4) throw std::invalid_argument("usage: ID TRAIT FILE...");
  ipse::Monitor monitor(argv[1]);
  for (int i = 3; i < argc; ++i) {
    const ipse::Standing standing = monitor.observe(ipse::Sample::from_file(argv[2], argv[i]));
    std::cout << to_string(standing.level) << '\n';
    if (standing.level >= ipse::RiskLevel::high) return 1;  // Have them verified again.
  }
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
