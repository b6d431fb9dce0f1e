; Low resolution with a new background colour on every line, before another ST guest.

colour: clr.b $ff8260
        move.b #2,$ff820a
        lea @line(pc),a0
        move.l a0,$120
        move.b #$40,$fffa17
        move.b #1,$fffa21
        move.b #8,$fffa1b
        move.b #1,$fffa07
        move.b #1,$fffa13
        bra.s @done
@line:  addq.w #1,$ff8240
        rte
@done:
