; CHRIN from the keyboard: the user edits on the screen, and on Return the text is read back from there.

        .fill $ef09-*

; Turns the cursor on if it is off, and off if it is on.
blink:  jsr point_at_colour
        ldy COLUMN
        lda CURSOR_LIT
        eor #1
        sta CURSOR_LIT
        bne @light
        lda UNDER_CURSOR
        ldx COLOUR_UNDER_CURSOR
        jmp show_at_cursor
@light: lda (LINE_COLOUR),y
        sta COLOUR_UNDER_CURSOR
        lda (LINE),y
        sta UNDER_CURSOR
        eor #$80
        ldx COLOUR
        jmp show_at_cursor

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

; Joystick 1 pushed up holds the first column low in every row, and the pound key is one of those. If the column is low
; with no row selected, the keyboard types nothing, and only the modifiers that the scan has yet to reach count.
check_joystick:
        ldx #$ff
        stx CIA1+PORT_A
        tax
        lda CIA1+PORT_B
        lsr
        pla
        sta CIA1+PORT_A
        bcc @joystick
        pha
        txa
        jmp resume_scan
@joystick:
        lda #NO_KEY
        sta KEY
        ldx #2
@next:  lda late_modifier_rows,x
        sta CIA1+PORT_A
        lda CIA1+PORT_B
        and late_modifier_columns,x
        bne @up
        lda late_modifiers,x
        ora MODIFIERS
        sta MODIFIERS
@up:    dex
        bpl @next
        jmp keys_scanned

late_modifiers:
        .byte SHIFT, CONTROL, COMMODORE
late_modifier_rows:
        .byte $bf, $7f, $7f
late_modifier_columns:
        .byte $10, $04, $20

; Each key's column. The table lies within a page.
columns:
        .rept 65
        .byte (*-columns)&7
        .endr
