; Files and channels. The keyboard and the screen are the only devices; all others are "not present".

MAX_FILES = 10
TOO_MANY_FILES = 1
FILE_OPEN = 2
FILE_NOT_OPEN = 3
DEVICE_NOT_PRESENT = 5
NOT_OUTPUT_FILE = 7

; The serial bus's pause of about a millisecond, which programs borrow. It keeps X.
        .org $eeb3
wait_a_millisecond:
        txa
        ldx #184
@wait:  dex
        bne @wait
        tax
        rts

        .org $f13e
get_character:
        lda INPUT_DEVICE
        bne read_character
        lda KEYS_WAITING
        beq @none
        sei
        jmp take_key
@none:  clc
        rts

        .org $f157
read_character:
        txa
        pha
        tya
        pha
        lda INPUT_DEVICE
        beq @keyboard
        jsr read_row_character
        jmp @read
@keyboard:
        jsr read_line_character
@read:  sta CHARACTER
        pla
        tay
        pla
        tax
        lda CHARACTER
        clc
        rts

        .org $f1ca
write_character:
        jmp print_on_screen

        .org $f20e
choose_input:
        jsr choose_file
        bcs @failed
        sta INPUT_DEVICE
@failed:
        rts

        .org $f250
choose_output:
        jsr choose_file
        bcs @failed
        beq @keyboard
        sta OUTPUT_DEVICE
@failed:
        rts
@keyboard:
        lda #NOT_OUTPUT_FILE
        sec
        rts

; Makes file X the current one, and gives its device in A and the flags; or an error, with carry set.
choose_file:
        txa
        jsr find_file
        bmi @unknown
        sta FILE_NUMBER
        lda FILE_SECONDARIES,x
        sta SECONDARY
        lda FILE_DEVICES,x
        sta DEVICE
        beq @present
        cmp #SCREEN
        bne not_present
        tax
@present:
        clc
        rts
@unknown:
        lda #FILE_NOT_OPEN
        sec
        rts

not_present:
        lda #$80
        sta STATUS
        lda #DEVICE_NOT_PRESENT
        sec
        rts

        .org $f291
close_file:
        jsr search_files
        bmi @done
        dec OPEN_FILES
        ldy OPEN_FILES          ; the last entry takes its place
        lda FILE_NUMBERS,y
        sta FILE_NUMBERS,x
        lda FILE_DEVICES,y
        sta FILE_DEVICES,x
        lda FILE_SECONDARIES,y
        sta FILE_SECONDARIES,x
@done:  clc
        rts

; Gives the place of file A in X, with N set if it is not open. The first entry also clears the status.
find_file:
        ldx #0
        stx STATUS
search_files:
        ldx OPEN_FILES
@next:  dex
        bmi @done
        cmp FILE_NUMBERS,x
        bne @next
@done:  rts

        .org $f32f
close_all:
        lda #0
        sta OPEN_FILES
clear_channels:
        ldx #SCREEN
        stx OUTPUT_DEVICE
        lda #KEYBOARD
        sta INPUT_DEVICE
        rts

        .org $f34a
open_file:
        lda FILE_NUMBER
        jsr find_file
        bpl @already
        ldx OPEN_FILES
        cpx #MAX_FILES
        bcs @full
        inc OPEN_FILES
        sta FILE_NUMBERS,x
        lda SECONDARY
        ora #$60
        sta FILE_SECONDARIES,x
        lda DEVICE
        sta FILE_DEVICES,x
        ldx NAME_LENGTH         ; without a name nothing is sent, so a missing drive goes unnoticed
        beq @opened
        cmp #SCREEN+1
        bcc @opened
        jmp not_present
@opened:
        clc
        rts
@already:
        lda #FILE_OPEN
        sec
        rts
@full:  lda #TOO_MANY_FILES
        rts

        .org $f49e
load:   stx VECTOR_POINTER
        sty VECTOR_POINTER+1
        jmp (LOAD_VECTOR)
load_file:
        jmp not_present

        .org $f5dd
save:   jmp (SAVE_VECTOR)

        .org $f5ed
save_file:
        jmp not_present

; The serial bus: nobody answers.
no_answer:
        pha
        jsr not_present
        pla
        rts
