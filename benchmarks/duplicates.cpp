// bench_duplicates DATA: the processor time of loading a dataset with and without the search for copies.
#include "core/dataset/duplicates.hpp"

#include <fmt/format.h>

#include <ctime>

int main(int argc, char** argv) try {
  if (argc != 2) throw std::invalid_argument("Usage: bench_duplicates DATA");
  std::size_t clusters = 0;
  const auto secondsToLoad = [&](bool findDuplicates) {
    const std::clock_t start = std::clock();
    const lbpw::Corpus corpus = lbpw::Corpus::load({argv[1]}, {.findDuplicates = findDuplicates});
    clusters = duplicateClusters(corpus).size();
    return double(std::clock() - start) / CLOCKS_PER_SEC;
  };
  secondsToLoad(false);  // Brings the files into the system's cache.
  const double without = secondsToLoad(false);
  const double with = secondsToLoad(true);
  fmt::print("{{\"without\": {:.2f}, \"with\": {:.2f}, \"ratio\": {:.3f}, \"clusters\": {}}}\n", without, with,
             with / without, clusters);
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 1;
}
