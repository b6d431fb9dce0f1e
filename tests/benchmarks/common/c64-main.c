/* Start-up for Oscar64. Assembly sets the seed, so that the compiler cannot know it. */
#include "kernel.h"

volatile u16 seed, result;

int main(void) {
    __asm {
        sei
        lda #1
        sta seed
    }
    result = kernel(seed);
    __asm { cli }
    return 0;
}
