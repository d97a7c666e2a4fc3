// The five-queries-for-three-values solver for shuffle, as a contestant would write it.
// With an argument K it asks each query K times; with a second, it writes each the other way round.
#include <cstdio>
#include <cstdlib>
#include <utility>
#include <vector>

int repeats = 1;
bool mirrored = false;

bool greater(int i, int j) {
    char reply;
    for (int k = 0; k < repeats; k++) {
        printf("? %d %d\n", mirrored ? j : i, mirrored ? i : j);
        fflush(stdout);
        if (scanf(" %c", &reply) != 1) exit(1);
    }
    return (reply == '>') != mirrored;
}

// Leaves the position with the greater value in `high`.
void order(int& high, int& low) {
    if (!greater(high, low)) std::swap(high, low);
}

int main(int argc, char** argv) {
    if (argc > 1) repeats = atoi(argv[1]);
    mirrored = argc > 2;
    int n;
    if (scanf("%d", &n) != 1) return 1;
    std::vector<int> a(n + 1);
    int next = n, x = n, y = n - 1, left = n - 2;
    if (n > 1) order(x, y);
    for (; left >= 3; left -= 3) {
        int z = left, w = left - 1, u = left - 2;
        if (greater(u, y)) {
            for (int rival : {z, w, u}) order(rival, x), a[rival] = next--;
            order(x, y);
            continue;
        }
        if (greater(z, y)) order(x, z), std::swap(y, z);
        else order(z, u);
        a[x] = next--;
        if (greater(w, z)) order(y, w), std::swap(w, z);
        else order(w, u);
        a[y] = next--, a[z] = next--;
        x = w, y = u;
    }
    for (; left >= 1; left--) {
        int z = left;
        order(z, x), a[z] = next--;
        order(x, y);
    }
    a[x] = next--, a[y] = next;
    printf("!");
    for (int i = 1; i <= n; i++) printf(" %d", a[i]);
    puts("");
}
