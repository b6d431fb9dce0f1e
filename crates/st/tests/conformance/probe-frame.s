; What every timing probe shares. It runs the probe's `body` in five frames in a row, which between them have every
; phase of the E clock, each time from the same cycle of the first displayed line. After each run it notes d6 and two
; readings of the video counter, half a line apart, so that one of them is in the displayed part of a line.

SCREEN = $70000
COUNTER_MIDDLE = $FFFF8207
COUNTER_LOW = $FFFF8209
GPIP = $FFFFFA01
EDGE = $FFFFFA03
ENABLE_A = $FFFFFA07
ENABLE_B = $FFFFFA09
PENDING_A = $FFFFFA0B
PENDING_B = $FFFFFA0D
IN_SERVICE_A = $FFFFFA0F
IN_SERVICE_B = $FFFFFA11
MASK_A = $FFFFFA13
MASK_B = $FFFFFA15
VECTOR = $FFFFFA17
A_CONTROL = $FFFFFA19
B_CONTROL = $FFFFFA1B
CD_CONTROL = $FFFFFA1D
A_DATA = $FFFFFA1F
B_DATA = $FFFFFA21
C_DATA = $FFFFFA23
D_DATA = $FFFFFA25
ACIA = $FFFFFC00
ACIA_DATA = $FFFFFC02
HBL_VECTOR = $68
VBL_VECTOR = $70
D_VECTOR = $110
C_VECTOR = $114
ACIA_VECTOR = $118
B_VECTOR = $120
A_VECTOR = $134

        clr.l   -(sp)
        move.w  #$20,-(sp)
        trap    #1                      ; Super
        lea     stack,sp
        move.w  #$2700,sr
        move.b  #SCREEN>>16,$FFFF8201
        clr.b   $FFFF8203
        move.b  #3,ACIA
        move.b  #$16,ACIA
        move.l  #return,HBL_VECTOR
        move.l  #return,VBL_VECTOR
        bsr     quieten
        moveq   #15,d7
@rest:  bsr     synchronise             ; until the keyboard has nothing more to say
        tst.b   ACIA_DATA
        dbra    d7,@rest

        lea     results,a6
        moveq   #4,d7
@run:   bsr     quieten
        moveq   #0,d6
        lea     scratch,a1
        bsr     synchronise
        bsr     body
        move.w  #$2700,sr
        lea     COUNTER_MIDDLE,a0
        movep.w 0(a0),d0
        .rept 24
        nop
        .endr
        movep.w 0(a0),d1
        move.l  d6,(a6)+
        move.w  d0,(a6)+
        move.w  d1,(a6)+
        dbra    d7,@run

        bsr     quieten
        lea     results,a6
        lea     SCREEN,a0
        moveq   #4,d7
@line:  move.b  #'=',(a0)+
        moveq   #3,d5
@word:  move.w  (a6)+,d1
        moveq   #3,d2
        move.b  #' ',(a0)+
@digit: rol.w   #4,d1
        moveq   #15,d0
        and.w   d1,d0
        move.b  digits(pc,d0.w),(a0)+
        dbra    d2,@digit
        dbra    d5,@word
        move.b  #13,(a0)+
        move.b  #10,(a0)+
        dbra    d7,@line
        clr.b   (a0)
        pea     SCREEN
        move.w  #9,-(sp)
        trap    #1                      ; Cconws
        clr.w   -(sp)
        trap    #1
digits: .byte   "0123456789ABCDEF"

quieten:
        clr.b   ENABLE_A
        clr.b   ENABLE_B
        st      MASK_A
        st      MASK_B
        clr.b   A_CONTROL
        clr.b   B_CONTROL
        clr.b   CD_CONTROL
        clr.b   EDGE
        move.b  #$40,VECTOR
        rts

; Waits for the counter to start, then for as long as it came too early.
synchronise:
        lea     COUNTER_LOW,a0
@late:  cmpi.b  #$7C,-2(a0)
        bne.s   @late
@blank: tst.b   -2(a0)
        bne.s   @blank
        moveq   #16,d1
@start: move.b  (a0),d0
        beq.s   @start
        sub.b   d0,d1
        lsl.l   d1,d0
        rts

; Takes the horizontal and vertical blanks that have been waiting.
flush:  move.w  #$2100,sr
        move.w  #$2700,sr
        rts

; Sends d0 to the keyboard, and takes a byte from it.
send:   btst    #1,ACIA
        beq.s   send
        move.b  d0,ACIA_DATA
        rts
receive:
        btst    #0,ACIA
        beq.s   receive
        move.b  ACIA_DATA,d0
        rts

; Waits 12 cycles for each count of d0.
delay:  dbra    d0,delay
        rts

; Ends a probe whose time depends on the keyboard processor, at a known place.
forget_time:
        bra     synchronise

return: rte

results:
        .fill   40
scratch:
        .fill   1024
stack:
