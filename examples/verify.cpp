// Enrols a person with one sample, and verifies another: verify-cpp ID TRAIT REFERENCE PROBE

#include <iostream>
#include <ipse/ipse.hpp>

int main(int argc, char** argv) try {
  if (argc != 5) throw std::invalid_argument("usage: ID TRAIT REFERENCE PROBE");
  ipse::Authenticator auth;

  const ipse::Enrolment enrolment =
      auth.enrol(argv[1], {ipse::Sample::from_file(argv[2], argv[3])});
  if (!enrolment.enrolled()) throw std::runtime_error(enrolment.reasons.at(0).message);

  const ipse::Decision decision = auth.verify(argv[1], {ipse::Sample::from_file(argv[2], argv[4])});
  std::cout << to_string(decision.outcome) << '\n';
  for (const ipse::Reason& reason : decision.reasons) {
    std::cerr << reason.message << '\n';
  }
  return decision.accepted() ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
