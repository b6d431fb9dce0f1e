; An idle C64: the text screen and the system interrupt.

start:  jmp start
