// Measures errors on a folder with a sub-folder a person: evaluate-cpp TRAIT FOLDER

#include <iostream>
#include <ipse/ipse.hpp>

int main(int argc, char** argv) try {
  if (argc != 3) throw std::invalid_argument("usage: TRAIT FOLDER");
  const ipse::Report report = ipse::evaluate({.path = argv[2], .modality = argv[1]});
  for (const ipse::Figures& figures : report.figures) {
    std::cout << figures.genuine_trials << " genuine and " << figures.impostor_trials
              << " impostor trials\n";
    if (figures.eer) std::cout << "equal error rate " << 100 * *figures.eer << "%\n";
  }
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
