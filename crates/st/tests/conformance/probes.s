; The timing probes. Each starts at a line with two semicolons, and is the `body` that probe-frame.s runs.
; a1 points at spare memory, and d6 may take a result.

;; nothing
        rts

;; nop
        .rept   5
        nop
        .endr
        rts

;; exg rounds up to a bus slot
        .rept   5
        exg     d0,d1
        .endr
        rts

;; exg pairs with dbra
        .rept   5
        moveq   #3,d0
        exg     d1,d2
        dbra    d0,*-2
        .endr
        rts

;; exg pairs with a predecrement
        lea     64(a1),a1
        .rept   5
        exg     d0,d1
        move.w  -(a1),d2
        .endr
        rts

;; cmp.l pairs with a branch
        .rept   5
        cmp.l   d0,d0
        beq.s   *+4
        nop
        .endr
        rts

;; lsr pairs with an indexed read
        .rept   5
        lsr.w   #2,d1
        move.w  0(a1,d6.w),d2
        .endr
        rts

;; clr.l and add.l
        .rept   5
        clr.l   d0
        add.l   d0,d1
        addq.l  #1,a1
        .endr
        rts

;; long shifts by a register
        moveq   #1,d2
        .rept   5
        asl.l   d2,d1
        addq.w  #7,d2
        .endr
        rts

;; mulu and muls
        moveq   #3,d1
        moveq   #5,d2
        moveq   #7,d3
        .rept   5
        mulu.w  d2,d1
        muls.w  d2,d3
        addi.w  #$1357,d2
        .endr
        rts

;; divu and divs
        moveq   #9,d2
        .rept   5
        move.l  #1234567,d1
        divu.w  d2,d1
        move.l  #-765432,d1
        divs.w  d2,d1
        addi.w  #777,d2
        .endr
        rts

;; movem
        .rept   5
        movem.l d0-d5/a2-a3,(a1)
        movem.w (a1),d0-d3
        .endr
        rts

;; read, change and write
        .rept   5
        addq.l  #1,(a1)
        not.b   3(a1)
        bset    #1,5(a1)
        tas     7(a1)
        st      9(a1)
        .endr
        rts

;; decimal and extended arithmetic
        lea     100(a1),a1
        lea     200(a1),a2
        .rept   5
        abcd    d0,d1
        addx.l  -(a1),-(a2)
        sbcd    -(a1),-(a2)
        nbcd    -(a1)
        subq.l  #1,a2
        .endr
        rts

;; jsr, bsr, link and unlk
        lea     @sub,a2
        .rept   5
        jsr     @sub
        jsr     (a2)
        jsr     0(a2,d6.w)
        bsr     @sub
        .endr
        rts
@sub:   link    a3,#-4
        unlk    a3
        rts

;; status register moves
        .rept   5
        move.w  sr,d0
        move.w  d0,ccr
        ori.w   #$0700,sr
        move.l  usp,a2
        .endr
        rts

;; trap
        move.l  #return,$94
        .rept   5
        trap    #5
        .endr
        rts

;; division by zero, chk and trapv
        moveq   #1,d2
        move.l  #return,$14
        move.l  #return,$18
        move.l  #return,$1C
        .rept   3
        divu.w  d6,d1
        chk.w   d6,d2
        move.w  #2,ccr
        trapv
        .endr
        rts

;; illegal and line F
        move.l  #@skip,$10
        move.l  #@skip,$2C
        .rept   3
        illegal
        .word   $F123
        .endr
        rts
@skip:  addq.l  #2,2(sp)
        rte

;; privilege violation
        move.l  #@back,$20
        move.w  #$0700,sr
        move.w  #$2700,sr
@back:  addq.l  #6,sp
        rts

;; trace
        move.l  #@count,$24
        ori.w   #$8000,sr
        nop
        exg     d0,d1
        andi.w  #$7FFF,sr
        rts
@count: addq.l  #1,d6
        rte

;; address error
        move.l  #@caught,$0C
        move.w  1(a1),d0
@caught:
        move.w  (sp),d6
        swap    d6
        move.w  12(sp),d6
        move.l  #body,d0
        sub.w   d0,d6
        lea     14(sp),sp
        rts

;; bus error
        move.l  #@caught,$08
        move.w  $FFFF8900,d0
@caught:
        move.w  (sp),d6
        swap    d6
        move.w  12(sp),d6
        move.l  #body,d0
        sub.w   d0,d6
        lea     14(sp),sp
        rts

;; cartridge reads need no slot
        lea     $FB8000,a2
        .rept   5
        exg     d0,d1
        move.w  (a2),d2
        exg     d0,d1
        move.l  (a2),d2
        .endr
        rts

;; colour registers
        lea     $FFFF8244,a2
        .rept   5
        move.w  (a2),d0
        move.w  d0,(a2)
        exg     d1,d2
        move.l  (a2),d0
        move.w  -(a2),d0
        addq.l  #2,a2
        .endr
        rts

;; video counter and memory configuration
        moveq   #0,d5
        .rept   5
        move.b  (a0),d0
        add.b   d0,d6
        move.b  0(a0,d5.w),d0
        add.b   d0,d6
        tst.b   $FFFF8001
        .endr
        rts

;; MFP reads
        lea     GPIP,a2
        moveq   #0,d5
        .rept   5
        move.b  VECTOR,d6
        move.b  0(a2,d5.w),d0
        .endr
        rts

;; MFP writes
        lea     A_DATA,a2
        .rept   5
        move.b  d0,(a2)
        clr.b   (a2)
        bclr    #0,(a2)
        .endr
        rts

;; MFP movep
        lea     GPIP,a2
        .rept   5
        movep.l 0(a2),d0
        .endr
        rts

;; YM2149 registers
        lea     $FFFF8800,a2
        .rept   5
        move.b  #1,(a2)
        move.b  #$FF,2(a2)
        move.b  #1,(a2)
        move.b  (a2),d6
        .endr
        rts

;; YM2149 long and movep writes
        lea     $FFFF8800,a2
        .rept   5
        move.l  d6,(a2)
        movep.w d6,0(a2)
        movep.l d6,0(a2)
        .endr
        rts

;; ACIA reads wait for the E clock
        .rept   1
        move.b  ACIA,d6
        .endr
        rts

;; ACIA reads in a row
        .rept   5
        move.b  ACIA,d6
        nop
        move.b  ACIA+4,d0
        exg     d0,d1
        move.b  ACIA,d0
        .endr
        rts

;; ACIA writes
        .rept   3
        move.b  #$16,ACIA
        .endr
        rts

;; Timer A counts at 1/4
        move.b  #200,A_DATA
        move.b  #1,A_CONTROL
        move.w  #3000,d0
        bsr     delay
        .rept   4
        lsl.l   #8,d6
        move.b  A_DATA,d6
        moveq   #1,d0
        bsr     delay
        .endr
        rts

;; Timer A counts at 1/10
        move.b  #200,A_DATA
        move.b  #2,A_CONTROL
        move.w  #3000,d0
        bsr     delay
        .rept   4
        lsl.l   #8,d6
        move.b  A_DATA,d6
        moveq   #4,d0
        bsr     delay
        .endr
        rts

;; Timer A counts at 1/16
        move.b  #200,A_DATA
        move.b  #3,A_CONTROL
        move.w  #3000,d0
        bsr     delay
        .rept   4
        lsl.l   #8,d6
        move.b  A_DATA,d6
        moveq   #9,d0
        bsr     delay
        .endr
        rts

;; Timer A counts at 1/50
        move.b  #200,A_DATA
        move.b  #4,A_CONTROL
        move.w  #3000,d0
        bsr     delay
        .rept   4
        lsl.l   #8,d6
        move.b  A_DATA,d6
        moveq   #16,d0
        bsr     delay
        .endr
        rts

;; Timer A counts at 1/64
        move.b  #200,A_DATA
        move.b  #5,A_CONTROL
        move.w  #3000,d0
        bsr     delay
        .rept   4
        lsl.l   #8,d6
        move.b  A_DATA,d6
        moveq   #25,d0
        bsr     delay
        .endr
        rts

;; Timer A counts at 1/100
        move.b  #200,A_DATA
        move.b  #6,A_CONTROL
        move.w  #3000,d0
        bsr     delay
        .rept   4
        lsl.l   #8,d6
        move.b  A_DATA,d6
        moveq   #36,d0
        bsr     delay
        .endr
        rts

;; Timer A counts at 1/200
        move.b  #200,A_DATA
        move.b  #7,A_CONTROL
        move.w  #3000,d0
        bsr     delay
        .rept   4
        lsl.l   #8,d6
        move.b  A_DATA,d6
        moveq   #49,d0
        bsr     delay
        .endr
        rts

;; every reading of Timer A at 1/4
        move.b  #97,A_DATA
        move.b  #1,A_CONTROL
        move.w  #199,d1
        moveq   #0,d0
@read:  move.b  A_DATA,d0
        rol.l   #1,d6
        add.l   d0,d6
        dbra    d1,@read
        rts

;; every reading of Timer A at 1/10
        move.b  #97,A_DATA
        move.b  #2,A_CONTROL
        move.w  #199,d1
        moveq   #0,d0
@read:  move.b  A_DATA,d0
        rol.l   #1,d6
        add.l   d0,d6
        dbra    d1,@read
        rts

;; every reading of Timer A at 1/64
        move.b  #97,A_DATA
        move.b  #5,A_CONTROL
        move.w  #199,d1
        moveq   #0,d0
@read:  move.b  A_DATA,d0
        rol.l   #1,d6
        add.l   d0,d6
        dbra    d1,@read
        rts

;; YM2149 movem writes
        lea     $FFFF8800,a2
        moveq   #0,d0
        moveq   #0,d1
        moveq   #0,d2
        moveq   #0,d3
        .rept   2
        movem.l d0-d3,(a2)
        .endr
        rts

;; ACIA long and movep reads
        lea     ACIA,a2
        .rept   2
        move.l  ACIA+4,d0
        movep.w 4(a2),d0
        .endr
        rts

;; DMA registers
        .rept   2
        move.w  #$80,$FFFF8606
        move.w  $FFFF8606,d0
        move.b  $FFFF860D,d0
        move.w  #$82,$FFFF8606
        move.w  $FFFF8604,d0
        .endr
        rts

;; shifter mode registers
        lea     $FFFF8261,a2
        lea     $FFFF820A,a3
        moveq   #0,d5
        .rept   3
        exg     d0,d1
        move.b  -(a2),d6
        addq.l  #1,a2
        move.b  #2,$FFFF8260
        move.b  $FFFF820A,d0
        exg     d0,d1
        move.b  0(a3,d5.w),d0
        move.b  0(a3,d5.w),d0
        .endr
        rts

;; Timer A interrupts divisions many times
        move.l  #@tick,A_VECTOR
        move.b  #$20,ENABLE_A
        move.b  #43,A_DATA
        moveq   #7,d2
        moveq   #100,d1
        move.l  #body,d3
        move.w  #99,d0
        move.w  #$2500,sr
        move.b  #1,A_CONTROL
@loop:  divu.w  d2,d1
        dbra    d0,@loop
        rts
@tick:  rol.l   #3,d6
        add.w   4(sp),d6
        add.w   d0,d6
        sub.w   d3,d6
        rte

;; Timer A interrupts long moves many times
        move.l  #@tick,A_VECTOR
        move.b  #$20,ENABLE_A
        move.b  #43,A_DATA
        moveq   #7,d2
        moveq   #100,d1
        move.l  #body,d3
        move.w  #99,d0
        move.w  #$2500,sr
        move.b  #1,A_CONTROL
@loop:  move.l  (a1),4(a1)
        dbra    d0,@loop
        rts
@tick:  rol.l   #3,d6
        add.w   4(sp),d6
        add.w   d0,d6
        sub.w   d3,d6
        rte

;; Timer A interrupts MFP reads many times
        move.l  #@tick,A_VECTOR
        move.b  #$20,ENABLE_A
        move.b  #43,A_DATA
        moveq   #7,d2
        moveq   #100,d1
        move.l  #body,d3
        move.w  #99,d0
        move.w  #$2500,sr
        move.b  #1,A_CONTROL
@loop:  tst.b   GPIP
        dbra    d0,@loop
        rts
@tick:  rol.l   #3,d6
        add.w   4(sp),d6
        add.w   d0,d6
        sub.w   d3,d6
        rte

;; Timer A interrupts branches many times
        move.l  #@tick,A_VECTOR
        move.b  #$20,ENABLE_A
        move.b  #43,A_DATA
        moveq   #7,d2
        moveq   #100,d1
        move.l  #body,d3
        move.w  #99,d0
        move.w  #$2500,sr
        move.b  #1,A_CONTROL
@loop:  bra.w   *+4
        dbra    d0,@loop
        rts
@tick:  rol.l   #3,d6
        add.w   4(sp),d6
        add.w   d0,d6
        sub.w   d3,d6
        rte

;; Timers C and D, stopped and restarted
        move.b  #90,C_DATA
        move.b  #70,D_DATA
        move.b  #$32,CD_CONTROL
        move.w  #200,d0
        bsr     delay
        clr.b   CD_CONTROL
        move.b  C_DATA,d6
        lsl.l   #8,d6
        move.b  D_DATA,d6
        move.b  #$32,CD_CONTROL
        move.b  #5,D_DATA
        move.w  #200,d0
        bsr     delay
        lsl.l   #8,d6
        move.b  C_DATA,d6
        lsl.l   #8,d6
        move.b  D_DATA,d6
        rts

;; a pending bit is polled
        move.b  #$20,ENABLE_A
        move.b  #33,A_DATA
        move.b  #2,A_CONTROL
@poll:  addq.l  #1,d6
        btst    #5,PENDING_A
        beq.s   @poll
        rts

;; Timer A interrupts a run of addq after 20 counts
        move.l  #@tick,A_VECTOR
        move.b  #$20,ENABLE_A
        move.b  #20,A_DATA
        move.w  #$2500,sr
        move.b  #1,A_CONTROL
        .rept   100
        addq.w  #1,d6
        .endr
@tick:  addq.l  #6,sp
        rts

;; Timer A interrupts a run of addq after 21 counts
        move.l  #@tick,A_VECTOR
        move.b  #$20,ENABLE_A
        move.b  #21,A_DATA
        move.w  #$2500,sr
        move.b  #1,A_CONTROL
        .rept   100
        addq.w  #1,d6
        .endr
@tick:  addq.l  #6,sp
        rts

;; Timer A interrupts a run of addq after 22 counts
        move.l  #@tick,A_VECTOR
        move.b  #$20,ENABLE_A
        move.b  #22,A_DATA
        move.w  #$2500,sr
        move.b  #1,A_CONTROL
        .rept   100
        addq.w  #1,d6
        .endr
@tick:  addq.l  #6,sp
        rts

;; Timer A wakes STOP
        move.l  #return,A_VECTOR
        move.b  #$20,ENABLE_A
        move.b  #50,A_DATA
        move.b  #1,A_CONTROL
        stop    #$2500
        rts

;; Timer D interrupts a loop many times
        move.l  #@tick,D_VECTOR
        move.b  #$10,ENABLE_B
        move.b  #37,D_DATA
        move.w  #$2500,sr
        move.b  #2,CD_CONTROL
        move.w  #3000,d0
        bra     delay
@tick:  addq.l  #1,d6
        rte

;; priority, masks and software end of interrupt
        move.l  #@a,A_VECTOR
        move.l  #@d,D_VECTOR
        move.b  #$48,VECTOR
        move.b  #$20,ENABLE_A
        move.b  #$10,ENABLE_B
        move.b  #1,A_DATA
        move.b  #1,D_DATA
        move.b  #1,A_CONTROL
        move.b  #1,CD_CONTROL
        nop
        clr.b   A_CONTROL
        clr.b   CD_CONTROL
        move.w  #$2500,sr
        nop
        ori.b   #1,d6
        clr.b   MASK_B
        clr.b   IN_SERVICE_A
        nop
        lsl.l   #4,d6
        st      MASK_B
        nop
        nop
        lsl.l   #8,d6
        move.b  IN_SERVICE_B,d6
        rts
@a:     move.b  #$A0,d6
        rte
@d:     lsl.l   #4,d6
        ori.b   #$D,d6
        rte

;; Timer B counts the 400 lines of a frame
        move.b  #$01,ENABLE_A
        move.b  #1,B_DATA
        move.l  #@line,B_VECTOR
        move.b  #8,B_CONTROL
        move.w  #$2500,sr
@low:   cmpi.b  #$7D,-2(a0)
        bne.s   @low
        moveq   #100,d0
        bsr     delay
        clr.b   B_CONTROL
        bra     forget_time
@line:  addq.l  #1,d6
        rte

;; Timer B interrupts at the end of a line
        move.l  #@line,B_VECTOR
        move.b  #0,EDGE
        move.b  #$01,ENABLE_A
        move.b  #3,B_DATA
        move.w  #$2500,sr
        move.b  #8,B_CONTROL
        .rept   250
        addq.w  #1,d6
        .endr
@line:  addq.l  #6,sp
        rts

;; Timer B interrupts at the start of a line
        move.l  #@line,B_VECTOR
        move.b  #8,EDGE
        move.b  #$01,ENABLE_A
        move.b  #3,B_DATA
        move.w  #$2500,sr
        move.b  #8,B_CONTROL
        .rept   250
        addq.w  #1,d6
        .endr
@line:  addq.l  #6,sp
        rts

;; Timer B is polled
        move.b  #100,B_DATA
        move.b  #8,B_CONTROL
        lea     B_DATA,a2
        .rept   60
        move.b  (a2),d0
        add.w   d0,d6
        .endr
        andi.w  #$FF,d6
        rts

;; HBL interrupts a run of addq
        bsr     flush
        move.l  #@blank,HBL_VECTOR
        move.w  #$2100,sr
        .rept   100
        addq.w  #1,d6
        .endr
@blank: move.l  #return,HBL_VECTOR
        addq.l  #6,sp
        rts

;; HBL wakes STOP
        bsr     flush
        stop    #$2100
        stop    #$2100
        rts

;; waiting blanks are taken at once
        bra     flush

;; VBL wakes STOP
        move.w  #$2300,sr
        nop
        stop    #$2300
        move.w  #700,d0
        bra     delay

;; VBL interrupts a run of addq
        move.w  #$2300,sr
        move.w  #8640,d0
        bsr     delay
        move.l  #@blank,VBL_VECTOR
        .rept   400
        addq.w  #1,d6
        .endr
@blank: move.l  #return,VBL_VECTOR
        addq.l  #6,sp
        move.w  #700,d0
        bra     delay

;; the counter reloads at the end of the frame
        move.w  #8500,d0
        bsr     delay
@wait:  addq.l  #1,d6
        tst.b   -2(a0)
        bne.s   @wait
        move.w  #700,d0
        bra     delay

;; the keyboard takes a byte every 10,240 cycles
        moveq   #0,d0
        bsr     send
        bsr     send
        bsr     send
        move.b  #0,A_DATA
        move.b  #7,A_CONTROL
        bsr     send
        bsr     send
        bsr     send
        move.b  A_DATA,d6
        bra     forget_time

;; the clock packet comes at a byte every 10,240 cycles
        moveq   #$1C,d0
        bsr     send
        bsr     receive
        move.b  #0,A_DATA
        move.b  #7,A_CONTROL
        move.b  d0,d6
        lsl.w   #8,d6
        .rept   6
        bsr     receive
        .endr
        move.b  A_DATA,d6
        bra     forget_time

;; unread bytes overrun
        moveq   #$16,d0
        bsr     send
        move.w  #9000,d0
        bsr     delay
        .rept   2
        lsl.l   #8,d6
        move.b  ACIA,d6
        lsl.l   #8,d6
        move.b  ACIA_DATA,d6
        .endr
        bra     forget_time

;; each byte of a status report interrupts
        move.l  #@byte,ACIA_VECTOR
        move.b  #$40,ENABLE_B
        move.b  #$96,ACIA
        move.w  #$2500,sr
        move.b  #$8B,d0
        bsr     send
        move.w  #12000,d0
        bsr     delay
        move.b  #$16,ACIA
        bra     forget_time
@byte:  rol.l   #4,d6
        add.b   ACIA_DATA,d6
        addq.l  #1,d6
        rte
