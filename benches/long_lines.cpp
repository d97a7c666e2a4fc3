// Asks K random permutations of guess-tree, then answers with the path 1-2-...-n. Arguments: K and a seed.
#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <numeric>
#include <random>
#include <string>
#include <vector>

int main(int, char** argv) {
    std::ios::sync_with_stdio(false);
    std::string line;
    std::getline(std::cin, line);
    std::vector<int> order(std::stoi(line));
    std::iota(order.begin(), order.end(), 1);
    std::mt19937 random(atoi(argv[2]));
    for (int left = atoi(argv[1]); left > 0; left--) {
        std::shuffle(order.begin(), order.end(), random);
        std::cout << '?';
        for (int vertex : order) std::cout << ' ' << vertex;
        std::cout << std::endl;
        std::getline(std::cin, line);
    }
    std::cout << "!\n";
    for (size_t vertex = 1; vertex < order.size(); vertex++) std::cout << vertex << ' ' << vertex + 1 << '\n';
}
