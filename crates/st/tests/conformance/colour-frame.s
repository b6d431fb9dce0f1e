; What every colour probe shares. It fills the screen with a pattern that never repeats, finds a fixed cycle of the first
; displayed line, and runs the probe's `body`, which counts cycles from there through the next frame. Then it prints the
; words that the probe has noted through a6.

SCREEN = $50000
SYNC = $FFFF820A
RESOLUTION = $FFFF8260
COLOURS = $FFFF8240
COUNTER_MIDDLE = $FFFF8207
B_CONTROL = $FFFFFA1B
B_DATA = $FFFFFA21
EDGE = $FFFFFA03

        clr.l   -(sp)
        move.w  #$20,-(sp)
        trap    #1                      ; Super
        lea     stack,sp
        move.w  #$2700,sr
        clr.b   $FFFFFA07
        clr.b   $FFFFFA09
        move.b  #$40,$FFFFFA17
        move.l  #return,$68
        move.l  #return,$70
        move.l  #return,$120
        move.b  #SCREEN>>16,$FFFF8201
        clr.b   $FFFF8203
        move.b  #FIRST_SYNC,SYNC
        move.b  #FIRST_RESOLUTION,RESOLUTION
        lea     COLOURS,a2
        move.w  #$123,d0
        moveq   #15,d1
@colour:
        move.w  d0,(a2)+
        addi.w  #$135,d0
        dbra    d1,@colour
        lea     SCREEN,a0
        move.w  #32767,d1
@fill:  mulu.w  #25173,d0
        addi.w  #13849,d0
        move.w  d0,(a0)+
        dbra    d1,@fill

        lea     SYNC,a0
        lea     RESOLUTION,a1
        lea     COLOURS,a2
        lea     COUNTER_MIDDLE,a3
        lea     B_DATA,a4
        lea     results,a6
        moveq   #0,d0
        moveq   #1,d1
        moveq   #2,d2
        move.w  #$700,d3
        move.w  #$057,d4
        lea     2(a3),a5
@late:  cmpi.b  #$7C,(a3)
        bne.s   @late
@blank: tst.b   (a3)
        bne.s   @blank
        moveq   #16,d6
@start: move.b  (a5),d5                 ; waits for the counter to start, then for as long as it came too early
        beq.s   @start
        sub.b   d5,d6
        lsl.l   d6,d5
        bsr     body

        move.w  #$2700,sr
        move.l  #$5AFE5AFE,d7           ; the moment of Hatari's screenshot
        lea     results,a5
        lea     SCREEN+$10000,a0
        move.w  #$3D20,(a0)+            ; "= "
        bra.s   @more
@word:  move.w  (a5)+,d1
        moveq   #3,d2
@digit: rol.w   #4,d1
        moveq   #15,d0
        and.w   d1,d0
        move.b  digits(pc,d0.w),(a0)+
        dbra    d2,@digit
        move.b  #' ',(a0)+
@more:  cmpa.l  a6,a5
        bne.s   @word
        move.b  #10,(a0)+
        clr.b   (a0)
        pea     SCREEN+$10000
        move.w  #9,-(sp)
        trap    #1                      ; Cconws
        clr.w   -(sp)
        trap    #1
digits: .byte   "0123456789ABCDEF"

return: rte

results:
        .fill   1024
        .fill   256
stack:
