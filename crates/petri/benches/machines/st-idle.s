; An idle ST: it sleeps between vertical blanks.

start:  stop #$2300
        bra start
