// The stages, for a program with a store of its own: compare-cpp TRAIT REFERENCE PROBE

#include <array>
#include <iostream>
#include <ipse/ipse.hpp>

int main(int argc, char** argv) try {
  if (argc != 4) throw std::invalid_argument("usage: TRAIT REFERENCE PROBE");
  const ipse::Encoder encoder;
  const auto encoded = [&](const char* file) {
    const ipse::Encoding encoding = encoder.encode(ipse::Sample::from_file(argv[1], file));
    if (encoding.result) return std::array{*encoding.result};
    throw std::runtime_error(encoding.refusal.value_or(ipse::Reason{}).message);
  };

  // These bytes may be kept anywhere. They open only with the same keys and context.
  const ipse::Protector protector = ipse::Protector::load_or_create();
  const std::vector<std::uint8_t> sealed = protector.seal(encoded(argv[2]), "staff/42");

  // Limiting attempts is now up to you.
  const std::array evidence{encoder.compare(protector.open(sealed, "staff/42"), encoded(argv[3]))};
  const ipse::Decision decision = ipse::Fuser().decide(evidence);
  std::cout << to_string(decision.outcome) << '\n';
  return decision.accepted() ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
