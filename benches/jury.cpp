// A trivial jury for shuffle, in the plain convention. Its input file holds n and the array.
#include <cstdio>
#include <vector>

int main(int argc, char** argv) {
    FILE* input = argc > 1 ? fopen(argv[1], "r") : nullptr;
    int n, i, j;
    if (!input || fscanf(input, "%d", &n) != 1) return 2;
    std::vector<int> a(n + 1);
    for (i = 1; i <= n; i++)
        if (fscanf(input, "%d", &a[i]) != 1) return 2;
    printf("%d\n", n);
    fflush(stdout);
    char mark = 0;
    while (scanf(" %c", &mark) == 1 && mark == '?' && scanf("%d %d", &i, &j) == 2) {
        puts(a[i] < a[j] ? "<" : ">");
        fflush(stdout);
    }
    for (i = 1; i <= n; i++)
        if (mark != '!' || scanf("%d", &j) != 1 || j != a[i]) return 1;
}
