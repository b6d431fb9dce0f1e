; There is no BASIC. In its place are the ways back to it, which end the program, its printing routines, and as much
; of RUN as an unpacker needs to start what it has unpacked.

SYS_TOKEN = $9e

        .word basic_cold_start, basic_warm_start

; Copies a block of memory, from its top down. The two ends are the addresses after the last bytes.
        .org $a3bf
move_block:
        ldy #0
@next:  lda MOVE_SOURCE
        cmp MOVE_SOURCE_END
        lda MOVE_SOURCE+1
        sbc MOVE_SOURCE_END+1
        bcs @done
        ldx #MOVE_SOURCE_END
        jsr @lower
        ldx #MOVE_TARGET_END
        jsr @lower
        lda (MOVE_SOURCE_END),y
        sta (MOVE_TARGET_END),y
        jmp @next
@lower: lda 0,x
        bne @low
        dec 1,x
@low:   dec 0,x
@done:  rts

        .org $a437
basic_error:
        jmp idle

        .org $a474
basic_ready:
        jmp idle

        .org $a480
        jmp idle
        .org $a483
basic_main_loop:
        jmp idle

        .org $a533
relink_lines:
        rts

        .org $a644
new_program:
        rts

        .org $a659
clear_and_rewind:
        jmp rewind

        .org $a65e
        rts
        .org $a660
        rts
        .org $a663
        rts

        .org $a68e
rewind: lda #<(BASIC_START-1)
        sta PROGRAM_POINTER
        lda #>(BASIC_START-1)
        sta PROGRAM_POINTER+1
        rts

; After a rewind, follows the SYS in the first line. Anywhere else, the program is over.
        .org $a7ae
basic_next_statement:
        lda PROGRAM_POINTER+1
        beq @over
        ldx #0
        stx PROGRAM_POINTER+1
        stx SYS_ADDRESS
        stx SYS_ADDRESS+1
        jsr @token
        cmp #SYS_TOKEN
        bne @over
@digit: jsr @token
        eor #'0'
        cmp #10
        bcs @call
        pha
        lda SYS_ADDRESS         ; times ten is the sum of ten
        sta NUMBER+1
        lda SYS_ADDRESS+1
        sta NUMBER
        pla
        sta SYS_ADDRESS
        lda #0
        sta SYS_ADDRESS+1
        ldy #10
@add:   lda NUMBER+1
        adc SYS_ADDRESS
        sta SYS_ADDRESS
        lda NUMBER
        adc SYS_ADDRESS+1
        sta SYS_ADDRESS+1
        dey
        bne @add
        beq @digit
@call:  lda #>(idle-1)
        pha
        lda #<(idle-1)
        pha
        jmp (SYS_ADDRESS)
@over:  jmp idle
@token: inx
        lda BASIC_START+3,x     ; past the link and the line number
        cmp #SPACE
        beq @token
        cmp #'('
        beq @token
        rts

        .org $a871
        jmp clear_and_rewind

        .org $aad7
print_return:
        lda #RETURN
        jmp CHROUT

; Prints the text at A (low) and Y (high), up to a zero or a quote.
        .org $ab1e
print_text:
        sta TEXT_POINTER
        sty TEXT_POINTER+1
        ldy #0
@next:  lda (TEXT_POINTER),y
        beq @done
        cmp #QUOTE
        beq @done
        jsr CHROUT
        iny
        bne @next
@done:  rts

        .org $ab3b
        jmp print_space
        .org $ab3f
print_space:
        lda #SPACE
        jmp CHROUT

        .org $ab45
        lda #'?'
        .org $ab47
        jmp CHROUT

; Prints X (low) and A (high) in decimal.
        .org $bdcd
print_number:
        sta NUMBER
        stx NUMBER+1
        .org $bdd1
        lda #0
        pha                     ; marks the end of the digits
@divide:
        ldx #16
        lda #0
@bit:   asl NUMBER+1
        rol NUMBER
        rol
        cmp #10
        bcc @less
        sbc #10
        inc NUMBER+1
@less:  dex
        bne @bit
        ora #'0'
        pha
        lda NUMBER
        ora NUMBER+1
        bne @divide
        pla
@digit: jsr CHROUT
        pla
        bne @digit
        rts

; RND(1), from which games take random bytes. The numbers are a shift register's, and so not Commodore's.
        .org $e097
        jmp random
        .org $e09a
        jmp random
        .org $e0be
random: ldx #$81
        jsr @byte
@halve: dex                     ; each half of the range is as likely as all that lies below it
        lsr
        bcs @halve
        stx EXPONENT
        stx SEED
        ldx #0
        stx NUMBER+4
@next:  jsr @byte
        sta NUMBER,x
        inx
        cpx #4
        bne @next
        lda NUMBER
        and #$7f
        sta SEED+1
        ora #$80
        sta NUMBER
        rts
@byte:  ldy #8
        lda SEED+4
@bit:   asl
        rol SEED+3
        rol SEED+2
        bcs @keep
        eor #$1b
@keep:  dey
        bne @bit
        sta SEED+4
        lda SEED+2
        rts

; BASIC's own ways to the KERNAL.
        .org $e10c
        jmp CHROUT
        .org $e112
        jmp CHRIN
        .org $e124
        jmp GETIN

; The loader starts a program when the CPU first comes here, and the program has ended when it comes here again.
        .org $e147
idle:   jmp idle

        .org $e37b
basic_warm_start:
        jmp idle

        .org $e386
        jmp idle

        .org $e394
basic_cold_start:
        jsr init_basic_vectors
        jmp idle

        .org $e39a
        jmp idle
        .org $e39d
        jmp idle

        .org $e3bf
init_basic_memory:
        rts

        .org $e422
print_banner:
        rts

        .org $e447
default_basic_vectors:
        .word basic_error, basic_main_loop, idle, idle, basic_next_statement, idle
        .org $e453
init_basic_vectors:
        ldx #11
@next:  lda default_basic_vectors,x
        sta BASIC_VECTORS,x
        dex
        bpl @next
        rts
