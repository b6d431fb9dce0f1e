; Plays a .sid tune. It is copied to a page that the tune leaves free, and the machine fills in the first nine bytes.
;
; A tune that gives a play routine is called with interrupts off, at each tick that the chips flag, so that no vector
; is needed where the tune may lie. Any other sets up its own interrupts.

song:   .byte 0
init:   .word 0
play:   .word 0
; The processor port for each of the two routines.
init_banks:
        .byte 0
play_banks:
        .byte 0
ticks_by_timer:
        .byte 0
is_real:
        .byte 0

PORT = $01
USUAL_BANKS = $37
VIC_CONTROL = $d011
VIC_RASTER = $d012
VIC_FLAGS = $d019
VIC_ENABLE = $d01a
SID_VOLUME = $d418
CIA_INTERRUPTS = $dc0d

start:  sei
        lda #$0f
        sta SID_VOLUME
        lda is_real
        bne @init
        lda #$1b                ; a tick at the top of each frame
        sta VIC_CONTROL
        lda #0
        sta VIC_RASTER
        lda ticks_by_timer
        bne @init
        lda #$7f
        sta CIA_INTERRUPTS
        lda play+1
        bne @init
        lda #1
        sta VIC_ENABLE
@init:  lda init_banks
        sta PORT
        lda song
        jsr call_init
        lda play+1
        bne ticks
        lda is_real
        bne @idle
        lda PORT                ; unless the tune has chosen its banks, its handler gets the usual ones
        cmp init_banks
        bne @idle
        lda play_banks
        sta PORT
@idle:  cli
@stay:  jmp @stay

ticks:  sei
        lda #USUAL_BANKS
        sta PORT
        lda ticks_by_timer
        beq @frame
@timer: lda CIA_INTERRUPTS
        lsr
        bcc @timer
        bcs @tick
@frame: lda VIC_FLAGS
        lsr
        bcc @frame
        lda #1
        sta VIC_FLAGS
@tick:  lda play_banks
        sta PORT
        lda #0
        jsr call_play
        jmp ticks

call_init:
        jmp (init)
call_play:
        jmp (play)
