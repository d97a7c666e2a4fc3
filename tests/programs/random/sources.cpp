// Prints one value from each usual source of randomness, a line to each.
#include <chrono>
#include <cstdint>
#include <cstdlib>
#include <ctime>
#include <iostream>
#include <random>

int main() {
    using namespace std::chrono;
    int local = 0;
    std::srand(std::time(nullptr));
    std::cout << "time " << std::rand() << '\n'
              << "clock " << std::clock() << '\n'
              << "steady " << steady_clock::now().time_since_epoch().count() << '\n'
              << "system " << system_clock::now().time_since_epoch().count() << '\n'
              << "device " << std::random_device{}() << '\n'
              << "heap address " << reinterpret_cast<std::uintptr_t>(new char) << '\n'
              << "stack address " << reinterpret_cast<std::uintptr_t>(&local) << std::endl;
}
