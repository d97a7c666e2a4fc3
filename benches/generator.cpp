// Prints a case of shuffle for jury.cpp. Arguments: n and a seed.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <random>
#include <vector>

int main(int, char** argv) {
    int n = atoi(argv[1]);
    std::mt19937 random(atoi(argv[2]));
    std::vector<int> a(n);
    std::iota(a.begin(), a.end(), 1);
    printf("%d\n", n);
    for (int i = 0; i < n; i++) {
        std::swap(a[i], a[i + random() % std::min(3, n - i)]);
        printf("%d ", a[i]);
    }
}
