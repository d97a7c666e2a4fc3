// Reads the clock, lets time go by as its argument says, and reads the clock and entropy again.
#include <sys/times.h>
#include <unistd.h>

#include <chrono>
#include <cstdlib>
#include <iostream>
#include <random>
#include <string>

long long now() { return std::chrono::steady_clock::now().time_since_epoch().count(); }

int main(int, char **argv) {
    std::cout << "early " << now() << std::endl;
    for (int i = 0; i < 100; i++) now();
    if (std::string(argv[1]) == "stand-still") {
        // To the program this is no different from a machine that is too busy to run it.
        if (std::system("kill -STOP $PPID; sleep 2.5; kill -CONT $PPID")) return 1;
    } else {
        tms used{};
        while (used.tms_utime < sysconf(_SC_CLK_TCK) * 6 / 10) {
            for (volatile int i = 0; i < 100000;) i = i + 1;
            times(&used);
        }
    }
    std::cout << "late " << now() << std::endl;
    std::cout << "entropy " << std::random_device{}() << std::endl;
}
