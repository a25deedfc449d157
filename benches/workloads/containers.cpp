// Word counts, shortest paths, sorting and regular expressions with the standard library.
#include <algorithm>
#include <cstdio>
#include <map>
#include <memory>
#include <numeric>
#include <queue>
#include <random>
#include <regex>
#include <string>
#include <unordered_map>
#include <vector>

static long shortest_paths(std::mt19937 &random, int nodes) {
  std::vector<std::vector<std::pair<int, int>>> edges(nodes);
  for (auto &out : edges)
    for (int i = 0; i < 6; i++) out.emplace_back(random() % nodes, 1 + random() % 50);
  std::vector<int> distance(nodes, -1);
  std::priority_queue<std::pair<int, int>, std::vector<std::pair<int, int>>, std::greater<>> open;
  for (open.push({0, 0}); !open.empty();) {
    auto [length, node] = open.top();
    open.pop();
    if (distance[node] >= 0) continue;
    distance[node] = length;
    for (auto [next, cost] : edges[node]) open.push({length + cost, next});
  }
  return std::accumulate(distance.begin(), distance.end(), 0L);
}

int main() {
  std::mt19937 random(3);
  std::vector<std::string> words;
  for (int i = 0; i < 30000; i++) words.push_back("w" + std::to_string(random() % 7000) + "x");
  std::unordered_map<std::string, int> counts;
  for (const auto &word : words) counts[word]++;
  std::map<std::string, std::shared_ptr<int>> ordered;
  for (const auto &[word, count] : counts) ordered.emplace(word, std::make_shared<int>(count));
  std::stable_sort(words.begin(), words.end());
  words.erase(std::unique(words.begin(), words.end()), words.end());
  const std::regex pattern("w[1-4]\\d*7x");
  long matches = std::count_if(words.begin(), words.end(), [&](auto &word) { return std::regex_match(word, pattern); });
  std::printf("%zu %d %ld %ld\n", words.size(), *ordered.rbegin()->second, matches, shortest_paths(random, 20000));
}
