// Nested handlers, rethrows, destructors in order, virtual calls, by-value structs and a computed goto.
#include <cstdio>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

struct Noisy {
  int id;
  ~Noisy() { std::printf("~%d ", id); }
};
struct Crate {
  double weights[8];
};
struct Shelf {
  virtual ~Shelf() = default;
  virtual int take(int count) = 0;
};
struct Stock final : Shelf {
  int left = 20;
  int take(int count) override {
    Noisy noisy{count};
    if (count == 4) throw 'x';
    if (count > left) throw std::range_error("only " + std::to_string(left));
    return left -= count;
  }
};

static double emptied(Crate crate, int slot) {
  crate.weights[slot] = 0;
  return crate.weights[0] + crate.weights[7];
}
static int order(Stock &stock, int count) {
  Noisy noisy{-count};
  try {
    return stock.take(count);
  } catch (char) {
    if (stock.left % 2 == 0) throw;
    return -1;
  }
}
static int countdown(int n) {
  static void *const next[] = {&&done, &&again};
  int steps = 0;
again:
  steps += emptied({{1}}, n % 8);
  goto *next[--n > 0];
done:
  return steps;
}

int main(int argc, char **) {
  auto stock = std::make_unique<Stock>();
  std::vector<std::string> failures;
  Crate crate{{1, 2, 3, 4, 5, 6, 7, 8}};
  for (int count = argc; count < 10; count++) {
    try {
      std::printf("%d %g\n", order(*stock, count), emptied(crate, count % 8));
    } catch (const std::exception &error) {
      failures.push_back(error.what());
    } catch (...) {
      failures.emplace_back(count, '?');
    }
  }
  for (const auto &failure : failures) std::puts(failure.c_str());
  std::printf("%g %d\n", crate.weights[7], countdown(argc + 20));
}
