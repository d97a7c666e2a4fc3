#include <iostream>
#include <string>

int main() {
    int tests;
    std::cin >> tests;
    while (tests--) {
        int low = 1, high;
        std::cin >> high;
        while (low < high) {
            int middle = (low + high) / 2;
            std::cout << "? " << middle << std::endl;
            std::string reply;
            std::cin >> reply;
            if (reply == "yes") high = middle;
            else low = middle + 1;
        }
        std::cout << "! " << high << std::endl;
    }
}
