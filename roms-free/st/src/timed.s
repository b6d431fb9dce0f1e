; What a saved program meets in every frame, or before its first. Its frames must never change, so each of these takes
; the cycles that it took in commit 8688d9b, however the Rust is compiled. `released_routines_take_as_long_as_they_did`
; has the figures.
;
; A call's routine has a0 at the function number, and may change d1, d2 and a1.

TIMER_HOOK = $400
TIMER_MILLISECONDS = $442
LOGICAL_SCREEN = $44E
VBL_SEMAPHORE = $452
VBL_ROUTINE_COUNT = $454
VBL_ROUTINES = $456
NEXT_COLOURS = $45A
NEXT_SCREEN = $45E
VBLS_SERVED = $462
VBL_COUNT = $466
HZ_200 = $4BA
; Below the firmware's data, where a short address reaches it.
TICKS_TO_SYSTEM_TIMER = $FFE

VIDEO_BASE_HIGH = $FFFF8201
VIDEO_BASE_MIDDLE = $FFFF8203
COLOURS = $FFFF8240
RESOLUTION = $FFFF8260
MFP_IN_SERVICE_B = $FFFFFA11
HOST_GET_TIME = $105
CONSOLE = 2

        .macro  pause cycles
        .rept   \cycles/4
        nop
        .endr
        .endm

        .macro  serve function,routine
        cmpi.w  #\function,(a0)
        beq     \routine
        .endm

gemdos_call:
        serve   $2C,get_time
        serve   $4A,shrink_first_block
other_gemdos_call:
        move.l  a0,d0
        jmp     gemdos

; Programs poll `Bconstat`, so interrupts fall within it. What one costs depends on where, so here even each instruction
; keeps its length. This leaves a0 at the first argument, and d0 at the call.
bios_call:
        movem.l d3/a2,-(sp)
        moveq   #CONSOLE,d2
        move.w  (a0)+,d1
        cmpi.w  #6,d1
        bcc.w   @other
        pause   8
        add.w   d1,d1
        move.w  @table(pc,d1.w),d1
        jmp     @table(pc,d1.w)
@table: .word   @other-@table,has_input-@table,@other-@table,@other-@table,@other-@table,exchange_vector-@table
@other: addq.l  #8,sp
        jmp     bios

xbios_call:
        serve   5,set_screen
        serve   7,exchange_colour
        serve   2,physical_screen
        serve   4,get_resolution
        serve   34,get_keyboard_vectors
other_xbios_call:
        jmp     xbios

get_time:
        pause   392
        move.w  sr,d1
        ori.w   #$0700,sr
        move.w  #HOST_GET_TIME,HOST_COMMAND
        moveq   #0,d0
        move.w  HOST_RESULT+2,d0
        move.w  d1,sr
        rts

; A block is its start and its end.
shrink_first_block:
        lea     MEMORY_BLOCKS,a1
        move.l  8(a0),d0
        ble.s   other_gemdos_call
        addq.l  #3,d0
        andi.w  #$FFFC,d0
        move.l  4(a0),d1
        cmp.l   (a1)+,d1
        bne.s   other_gemdos_call
        add.l   d1,d0
        cmp.l   (a1),d0
        bhi     other_gemdos_call
        move.l  d0,(a1)
        pause   500
        moveq   #0,d0
        rts

; There is a key when the record's head and tail differ.
has_input:
        lea     KEYBOARD_RECORD,a1
        cmp.w   (a0),d2
        bne.s   @none
        move.w  6(a1),d1
        move.w  8(a1),d0
        cmp.w   d0,d1
        bne.s   @key
@none:  moveq   #0,d0
        bra.w   leave_bios
@key:   moveq   #-1,d0
        bra.w   leave_bios

exchange_vector:
        moveq   #0,d0
        move.w  (a0)+,d0
        lsl.l   #2,d0
        movea.l d0,a1
        move.l  (a1),d0
        moveq   #-1,d1
        cmp.l   (a0),d1
        beq.s   @done
        move.l  (a0),(a1)
        pause   4
@done:  pause   60
leave_bios:
        movem.l (sp)+,d3/a2
        rts

set_screen:
        tst.w   10(a0)
        bpl     other_xbios_call
        moveq   #-1,d1
        cmp.l   2(a0),d1
        beq.s   @physical
        move.l  2(a0),LOGICAL_SCREEN
@physical:
        pause   212
        cmp.l   6(a0),d1
        beq.s   @done
        move.b  7(a0),VIDEO_BASE_HIGH
        move.b  8(a0),VIDEO_BASE_MIDDLE
@done:  pause   160
        moveq   #0,d0
        rts

exchange_colour:
        moveq   #15,d1
        and.w   2(a0),d1
        add.w   d1,d1
        lea     COLOURS,a1
        adda.w  d1,a1
        move.l  #$777,d0
        and.w   (a1),d0
        move.w  4(a0),d1
        bmi.s   @done
        move.w  d1,(a1)
        pause   4
@done:  pause   184
        rts

physical_screen:
        moveq   #0,d0
        move.b  VIDEO_BASE_HIGH,d0
        swap    d0
        move.b  VIDEO_BASE_MIDDLE,d0
        lsl.w   #8,d0
        pause   184
        rts

get_resolution:
        moveq   #3,d0
        and.b   RESOLUTION,d0
        pause   136
        rts

get_keyboard_vectors:
        move.l  #KEYBOARD_VECTORS,d0
        pause   100
        rts

        .macro  count size,change,variable
        move.\size \variable,d0
        \change.\size #1,d0
        move.\size d0,\variable
        .endm

vertical_blank_interrupt:
        movem.l d0-d2/a0-a1,-(sp)
        jsr     vertical_blank
        movem.l (sp)+,d0-d2/a0-a1
        rte

; The timer interrupts this, so its instructions keep their lengths too.
vertical_blank:
        movem.l d3/a2,-(sp)
        count   l,addq,VBL_COUNT
        count   w,subq,VBL_SEMAPHORE
        move.w  VBL_SEMAPHORE,d0
        bmi.s   @done
        count   l,addq,VBLS_SERVED
        move.l  NEXT_COLOURS,d0
        beq.s   @screen
        movea.l d0,a0
        lea     COLOURS,a1
        moveq   #15,d0
@colour:
        move.w  (a0)+,(a1)+
        dbra    d0,@colour
        clr.l   NEXT_COLOURS
@screen:
        move.l  NEXT_SCREEN,d0
        beq.s   @routines
        move.l  d0,LOGICAL_SCREEN
        move.b  NEXT_SCREEN+1,VIDEO_BASE_HIGH
        move.b  NEXT_SCREEN+2,VIDEO_BASE_MIDDLE
@routines:
        movea.l VBL_ROUTINES,a2
        move.w  VBL_ROUTINE_COUNT,d3
        beq.s   @done
        subq.w  #1,d3
@slot:  move.l  (a2)+,d0
        beq.s   @next
        moveq   #0,d1
        bsr.w   call_routine
@next:  dbra    d3,@slot
@done:  count   w,addq,VBL_SEMAPHORE
        movem.l (sp)+,d3/a2
        rts

; Every fourth tick of the 200 Hz timer has work to do.
timer_c_interrupt:
        addq.l  #1,HZ_200
        subq.b  #1,TICKS_TO_SYSTEM_TIMER
        bhi.s   @done
        move.b  #4,TICKS_TO_SYSTEM_TIMER
        movem.l d0-d7/a0-a6,-(sp)
        moveq   #0,d0
        move.b  HELD_KEY,d0
        or.l    NEXT_SOUND_COMMAND,d0
        beq.s   @hook
        jsr     repeat_key_and_play_sound
@hook:  movea.l TIMER_HOOK,a0
        move.w  TIMER_MILLISECONDS,-(sp)
        jsr     (a0)
        addq.l  #2,sp
        pause   72
        movem.l (sp)+,d0-d7/a0-a6
@done:  move.b  #$DF,MFP_IN_SERVICE_B
        rte
