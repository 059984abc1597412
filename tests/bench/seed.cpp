// Makes a simulated history for the dashboard's benchmark.
//
//   bench_seed FOLDER COMMITS CASES
#include <cstdio>
#include <exception>

#include "tests/bench/seed_store.hpp"

int main(int argc, char** argv) {
  try {
    if (argc != 4) throw std::invalid_argument{"usage: bench_seed FOLDER COMMITS CASES"};
    perfd::bench::seed_history(argv[1], std::stoul(argv[2]), std::stoul(argv[3]));
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
  }
}
