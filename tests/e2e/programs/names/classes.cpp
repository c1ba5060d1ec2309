// A function whose symbol holds a namespace and a template, with an OpenMP region.
namespace md {
template <int Order> struct Pair {
  __attribute__((noinline)) double compute(double x) const {
    double sum = 0;
#pragma omp parallel reduction(+ : sum)
    sum += x * Order;
    return sum;
  }
};
} // namespace md

int main(int count, char **) { return md::Pair<2>().compute(count) < 0; }
