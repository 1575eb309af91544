#include <belay.hpp>
#include <cstdio>

int main() { std::puts(belay_version()); }
