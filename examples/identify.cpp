// Says whose grey frame comes on standard input: identify-cpp TRAIT WIDTH HEIGHT < FRAME

#include <iostream>
#include <ipse/ipse.hpp>

int main(int argc, char** argv) try {
  if (argc != 4) throw std::invalid_argument("usage: TRAIT WIDTH HEIGHT < FRAME");
  const ipse::SecretBytes pixels = ipse::read_input("-");
  const ipse::ImageView frame{pixels, std::stoi(argv[2]), std::stoi(argv[3]),
                              ipse::PixelFormat::grey};

  ipse::Authenticator auth;
  const auto [decision, person] = auth.identify({ipse::Sample::from_image(argv[1], frame)});
  std::cout << (person ? person->str() : "no one") << '\n';
  return decision.accepted() ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
