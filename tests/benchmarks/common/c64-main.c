#include "kernel.h"

int main(void) {
    __asm__("sei");
    return kernel(1);
}
