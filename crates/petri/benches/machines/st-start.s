; What all ST guests begin with. It uses only GEMDOS, so that Hatari runs it without a ROM.

SCREEN = $78000

        clr.l -(a7)
        move.w #$20,-(a7)       ; Super
        trap #1
        move.w #$2700,sr
        clr.b $fffa07           ; no MFP interrupts
        clr.b $fffa09
        lea blank(pc),a0
        move.l a0,$70
        move.b #SCREEN>>16,$ff8201
        move.b #(SCREEN>>8)&$ff,$ff8203
        move.w #$2300,sr
        bra.s ready
blank:  rte
ready:
