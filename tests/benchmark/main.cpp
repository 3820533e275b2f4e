// What main.py times through the library: `ipse-benchmark JOB`, with JSON in and out.

#include <iostream>
#include <map>
#include <string_view>

#include "jobs.hpp"

int main(int argc, char** argv) try {
  using namespace ipse::benchmark;
  const std::map<std::string_view, Json (*)(const Json&)> jobs{{"whole", whole_calls},
                                                               {"stages", stages},
                                                               {"soak", soak},
                                                               {"envelopes", envelopes},
                                                               {"fill", fill},
                                                               {"search", search},
                                                               {"encrypted", encrypted_comparison}};
  if (argc != 2 || !jobs.contains(argv[1])) throw std::runtime_error("no such job");
  std::cout << jobs.at(argv[1])(Json::parse(std::cin)) << '\n';
  return 0;
} catch (const std::exception& error) {
  std::cerr << "ipse-benchmark: " << error.what() << '\n';
  return 2;
}
