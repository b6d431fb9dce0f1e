; The serial bus. Its three wires are low while anyone pulls them, and the second CIA reads two of them back.
;
; The talker lets CLOCK go when it has a byte, and the listener lets DATA go when it is ready. If the talker then
; lingers, the byte is its last, and the listener pulls DATA for a moment to show that it knows. Eight bits follow,
; lowest first, each good while CLOCK is high, and the listener pulls DATA to say that it has them. Under ATTENTION,
; the C64 talks and all listen. These routines keep X and Y, and end with interrupts on.

SERIAL = CIA2+PORT_A
ATTENTION_OUT = $08
CLOCK_OUT = $10
DATA_OUT = $20

; Commands
LISTEN_TO = $20
UNLISTEN = $3f
TALK_TO = $40
UNTALK = $5f
CHANNEL = $60
CLOSE_CHANNEL = $e0
OPEN_CHANNEL = $f0

; Bits of STATUS
WRITE_TIMED_OUT = $01
READ_TIMED_OUT = $02
MISMATCH = $10
END_OF_FILE = $40
NOBODY_THERE = $80

        .org $ed09
talk:   jmp send_talk
        .org $ed0c
listen: ora #LISTEN_TO
        jmp send_command

; Sends the command in A, after any byte that was held back.
        .org $ed11
send_command:
        pha
        bit BYTE_HELD
        bpl @attention
        lda #$80
        sta IS_LAST
        asl BYTE_HELD
        jsr send_byte
@attention:
        pla
        sta BYTE_OUT
        lda #0
        sta IS_LAST
        sta BYTE_HELD
        sei
        lda #ATTENTION_OUT|CLOCK_OUT
        jsr pull
        jmp send_after_pause

        .org $ed36
send_after_pause:
        jsr hold_clock_only
        jsr wait_a_millisecond
        jmp send_byte

; Sends BYTE_OUT. With the built-in drive listening, the machine hands it over here and returns at once.
        .org $ed40
send_byte:
        jsr hold_clock_only
        bit SERIAL
        bmi nobody_there
        jsr release_clock
@busy:  bit SERIAL
        bpl @busy
        bit IS_LAST
        bpl @bits
@linger:
        bit SERIAL
        bmi @linger
@noted: bit SERIAL
        bpl @noted
@bits:  lda #8
        sta BIT_COUNT
@bit:   jsr pull_clock
        jsr release_data
        jsr short_pause
        lsr BYTE_OUT
        bcs @show
        jsr pull_data
@show:  jsr short_pause
        jsr release_clock
        jsr short_pause
        dec BIT_COUNT
        bne @bit
        jsr hold_clock_only
        lda #70                 ; a millisecond
        sta BIT_COUNT
@await: bit SERIAL
        bpl @taken
        dec BIT_COUNT
        bne @await
        beq timed_out
@taken: cli
short_pause:
        rts

send_talk:
        ora #TALK_TO
        jmp send_command

        .org $edad
nobody_there:
        jmp give_up_on_nobody
        .org $edb0
timed_out:
        lda #WRITE_TIMED_OUT|READ_TIMED_OUT
give_up:
        jsr add_to_status
        jmp release_bus

; Sends a listener its secondary address.
        .org $edb9
second: sta BYTE_OUT
        jsr send_after_pause
        .org $edbe
release_attention:
        lda #$ff^ATTENTION_OUT
        jmp release

; Sends a talker its secondary address, and becomes its listener.
        .org $edc7
talk_second:
        sta BYTE_OUT
        jsr send_after_pause
        .org $edcc
turn_around:
        sei
        jsr pull_data
        lda #$ff^(ATTENTION_OUT|CLOCK_OUT)
        jsr release
        jmp await_talker

; Each byte is held back until it is known whether it is the last.
        .org $eddd
send_data:
        pha
        bit BYTE_HELD
        bpl @hold
        jsr send_byte
@hold:  sec
        ror BYTE_HELD
        pla
        sta BYTE_OUT
        clc
        rts

        .org $edef
untalk: sei
        lda #ATTENTION_OUT|CLOCK_OUT
        jsr pull
        lda #UNTALK
        jmp send_last_command

        .org $edfe
unlisten:
        lda #UNLISTEN
send_last_command:
        jsr send_command
        .org $ee03
release_bus:
        jsr release_attention
        jsr pause
        cli
        clc
        lda #$ff^(CLOCK_OUT|DATA_OUT)
        jmp release

; Gives a byte in A. With the built-in drive talking, the machine fetches any but the last here and returns at once.
        .org $ee13
receive_byte:
        sei
        jsr release_clock
@busy:  bit SERIAL
        bvc @busy
        jsr await_bits
        bcc @bits
        jsr pull_data
        lda #END_OF_FILE
        jsr add_to_status
        jsr pause
        jsr await_bits
        bcc @bits
        lda #READ_TIMED_OUT
        jsr give_up
        lda #RETURN
        rts
@bits:  lda #$80                ; this bit comes out at the bottom after eight
        sta BYTE_IN
@low:   bit SERIAL
        bvc @low
        lda SERIAL
        asl
        ror BYTE_IN
@high:  bit SERIAL
        bvs @high
        bcc @low
        jsr pull_data
        bit STATUS
        bvc @more
        jsr release_bus
@more:  lda BYTE_IN
        cli
        clc
        rts

; Says that we are ready, and sets carry if the talker lingers for a quarter of a millisecond.
await_bits:
        lda #18
        sta BIT_COUNT
        jsr release_data
        clc
@wait:  bit SERIAL
        bvc @begun
        dec BIT_COUNT
        bne @wait
        sec
@begun: rts

give_up_on_nobody:
        lda #NOBODY_THERE
        jmp give_up

        .org $ee85
release_clock:
        lda #$ff^CLOCK_OUT
release:
        and SERIAL
        sta SERIAL
        rts

        .org $ee8e
pull_clock:
        lda #CLOCK_OUT
pull:   ora SERIAL
        sta SERIAL
        rts

        .org $ee97
release_data:
        lda #$ff^DATA_OUT
        bne release

        .org $eea0
pull_data:
        lda #DATA_OUT
        bne pull

; Gives DATA in carry and CLOCK in N.
        .org $eea9
read_wires:
        lda SERIAL
        asl
        rts

; A pause of about a millisecond, which programs borrow. It keeps X.
        .org $eeb3
wait_a_millisecond:
        txa
        ldx #184
@wait:  dex
        bne @wait
        tax
        rts

; About 70 microseconds, which is what the slowest party needs to notice a level.
pause:  lda #11
        sec
@wait:  sbc #1
        bne @wait
        rts

hold_clock_only:
        sei
        jsr pull_clock
        jmp release_data

; A drive with nothing to say takes CLOCK only for a moment. If that is missed, the first read times out.
await_talker:
        lda #0
        sta BIT_COUNT
@wait:  bit SERIAL
        bvc @there
        dec BIT_COUNT
        bne @wait
@there: cli
        rts
