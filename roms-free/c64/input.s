; CHRIN from the keyboard: the user edits on the screen, and on Return the text is read back from there.

; The next character of the entered line, with Return at its end.
read_line_character:
        lda LINE_ENTERED
        bne read_back
        lda ROW
        sta INPUT_ROW
        lda COLUMN
        sta INPUT_COLUMN
@wait:  lda KEYS_WAITING
        sta CURSOR_OFF
        beq @wait
        sei
        lda CURSOR_LIT
        beq @dark
        jsr blink
@dark:  lda #2
        sta BLINK_TIMER
        jsr take_key
        cmp #RETURN
        beq @entered
        jsr print_on_screen
        jmp @wait

; The text starts where input began, if that is in this row or the one above; otherwise it is this whole row.
@entered:
        ldy #COLUMNS
@trim:  dey
        bmi @trimmed
        lda (LINE),y
        cmp #SPACE
        beq @trim
@trimmed:
        iny
        ldx INPUT_ROW
        bmi @whole_row
        cpx ROW
        beq @from_start
        inx
        cpx ROW
        bne @whole_row
        dec ROW
        tya
        clc
        adc #COLUMNS
        tay
@from_start:
        lda INPUT_COLUMN
        bpl @start
@whole_row:
        lda #0
@start: sta COLUMN
        tya
        sec
        sbc COLUMN
        bcs @count
        lda #0
@count: sta INPUT_LEFT
        jsr point_at_cursor
read_screen_character:
        lda #1
        sta LINE_ENTERED
        lsr
        sta IN_QUOTES

read_back:
        lda INPUT_LEFT
        bne @more
        sta LINE_ENTERED
        lda #RETURN
        rts
@more:  dec INPUT_LEFT
        ldy COLUMN
        lda (LINE),y
        pha
        jsr cursor_right
        pla
        and #$7f
        jsr split_code
        ora petscii_groups,x
        rts

; For each group of 32 screen codes, the first PETSCII code.
petscii_groups:
        .byte $40, $20, $c0, $a0

; CHRIN from the screen: the rest of the cursor's row, then Return.
read_row_character:
        lda LINE_ENTERED
        bne read_back
        lda #COLUMNS
        sec
        sbc COLUMN
        sta INPUT_LEFT
        jmp read_screen_character
