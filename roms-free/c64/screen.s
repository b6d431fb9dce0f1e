; The screen editor. Each of its lines is one row: rows are not linked into lines of 80 characters.

        .org $e500
io_base:
        ldx #<CIA1
        ldy #>CIA1
        rts

        .org $e505
screen_size:
        ldx #COLUMNS
        ldy #ROWS
        rts

; Moves the cursor to row X and column Y if carry is clear, and reads its place.
        .org $e50a
plot:   bcs @read
        .org $e50c
        stx ROW
        sty COLUMN
        .org $e510
        jsr point_at_cursor
        .org $e513
@read:  ldx ROW
        ldy COLUMN
        rts

        .org $e518
init_screen:
        jsr init_video
        .org $e51b
        jsr init_editor
        jmp clear_screen

        .org $e534
        lda #14
        .org $e536
        sta COLOUR
        jmp clear_screen

        .org $e544
clear_screen:
        ldx #ROWS-1
@row:   lda row_pages,x
        clc
        adc SCREEN_PAGE
        ora #$80
        sta LINE_PAGES,x
        jsr clear_row
        dex
        bpl @row
        bmi home

        .org $e566
home:   ldy #0
        sty COLUMN
        sty ROW
        .org $e56c
point_at_cursor:
        ldx ROW
        lda #COLUMNS-1
        sta LAST_COLUMN
        jmp point_at_row

        .org $e5a0
init_video:
        lda #SCREEN
        sta OUTPUT_DEVICE
        lda #KEYBOARD
        sta INPUT_DEVICE
        .org $e5a8
        ldx #46
@next:  lda default_vic,x
        sta VIC,x
        dex
        bpl @next
        rts

; Takes the oldest key from the buffer. Interrupts are off on entry, and on afterwards.
        .org $e5b4
take_key:
        ldy KEY_BUFFER
        ldx #1
@move:  cpx KEYS_WAITING
        bcs @done
        lda KEY_BUFFER,x
        sta KEY_BUFFER-1,x
        inx
        bne @move
@done:  dec KEYS_WAITING
        tya
        cli
        clc
        rts

init_editor:
        lda #0
        sta CASE_LOCKED
        sta CURSOR_LIT
        lda #<decode_key
        sta DECODE_VECTOR
        lda #>decode_key
        sta DECODE_VECTOR+1
        lda #10
        sta KEY_BUFFER_SIZE
        sta REPEAT_DELAY
        sta BLINK_TIMER
        sta CURSOR_OFF
        lda #4
        sta REPEAT_TIMER
        lda #14
        sta COLOUR
        rts

; The control characters, and what each does. The routines may change every register.
control_codes:
        .byte $0d, $8d, $11, $91, $1d, $9d, $13, $93, $12, $92, $14, $94, $0e, $8e, $08, $09
control_routines:
        .word new_line-1, new_line-1, cursor_down-1, cursor_up-1, cursor_right-1, cursor_left-1
        .word home-1, clear_screen-1, reverse_on-1, reverse_off-1, delete-1, insert-1
        .word lower_case-1, upper_case-1, lock_case-1, unlock_case-1

cursor_right:
        inc COLUMN
        lda COLUMN
        cmp #COLUMNS
        bcs next_row
        rts

new_line:
        lda #0
        sta REVERSE
        sta IN_QUOTES
        sta INSERTS
next_row:
        lda #0
        sta COLUMN
cursor_down:
        inc ROW
        lda ROW
        cmp #ROWS
        bcc @fits
        lda #ROWS
        sta ROW
        jsr scroll
@fits:  jmp point_at_cursor

cursor_left:
        lda COLUMN
        beq @wrap
        dec COLUMN
        rts
@wrap:  lda ROW
        beq cursor_up
        lda #COLUMNS-1
        sta COLUMN
cursor_up:
        lda ROW
        beq @top
        dec ROW
@top:   jmp point_at_cursor

reverse_on:
        lda #$12
        sta REVERSE
        rts

reverse_off:
        lda #0
        sta REVERSE
        rts

lower_case:
        lda VIC_MEMORY
        ora #LOWER_CASE
        sta VIC_MEMORY
        rts

upper_case:
        lda VIC_MEMORY
        and #$ff^LOWER_CASE
        sta VIC_MEMORY
        rts

lock_case:
        sec
        ror CASE_LOCKED
        rts

unlock_case:
        lda #0
        sta CASE_LOCKED
        rts

; Prints the character in A on the screen, keeping A, X and Y.
        .org $e716
print_on_screen:
        sta CHARACTER
        pha
        txa
        pha
        tya
        pha
        lda #0
        sta LINE_ENTERED
        jsr interpret
        pla
        tay
        pla
        tax
        pla
        clc
        cli
        rts

interpret:
        lda CHARACTER
        and #$7f
        cmp #SPACE
        bcc control
        lda CHARACTER
        jsr note_quote
        cmp #$ff
        bne @convert
        lda #$7e                ; pi has two codes
@convert:
        jsr split_code
        ora screen_code_groups,x
        ldx REVERSE
        beq put
put_reversed:
        ora #$80
put:    pha
        jsr point_at_colour
        pla
        ldy COLUMN
        sta (LINE),y
        lda COLOUR
        sta (LINE_COLOUR),y
        lda INSERTS
        beq @step
        dec INSERTS
@step:  jmp cursor_right

; Gives a code's group of 32 in X, and its place in the group in A.
split_code:
        pha
        .rept 5
        lsr
        .endr
        tax
        pla
        and #$1f
        rts

; For each group of 32 PETSCII codes, the first screen code.
screen_code_groups:
        .byte $00, $20, $00, $40, $40, $60, $40, $60

; In quotes and in inserted room, controls show as reversed letters. Return always acts, and so does Delete in quotes.
control:
        cmp #RETURN
        beq @obey
        ldx CHARACTER
        cpx #$94
        beq @quoted
        ldy INSERTS
        bne @show
        cpx #$14
        beq @obey
@quoted:
        ldy IN_QUOTES
        beq @obey
@show:  bit CHARACTER
        bpl put_reversed
        ora #$40
        bne put_reversed
@obey:  lda CHARACTER
        ldx #15
@find:  cmp colour_codes,x
        beq @colour
        cmp control_codes,x
        beq @call
        dex
        bpl @find
        rts
@colour:
        stx COLOUR
        rts
@call:  txa
        asl
        tax
        lda control_routines+1,x
        pha
        lda control_routines,x
        pha
        rts

note_quote:
        cmp #QUOTE
        bne @done
        lda IN_QUOTES
        eor #1
        sta IN_QUOTES
        lda #QUOTE
@done:  rts

delete: lda ROW
        ora COLUMN
        beq blanked
        jsr cursor_left
        jsr point_at_colour
        ldy COLUMN
@pull:  cpy #COLUMNS-1
        bcs blank
        iny
        lda (LINE),y
        tax
        lda (LINE_COLOUR),y
        dey
        sta (LINE_COLOUR),y
        txa
        sta (LINE),y
        iny
        bne @pull
blank:  lda #SPACE
        sta (LINE),y
        lda COLOUR
        sta (LINE_COLOUR),y
blanked:
        rts

insert: jsr point_at_colour
        ldy #COLUMNS-1
        lda (LINE),y
        cmp #SPACE
        bne blanked             ; the row is full
        inc INSERTS
@push:  cpy COLUMN
        beq blank
        dey
        bmi blanked
        lda (LINE),y
        tax
        lda (LINE_COLOUR),y
        iny
        sta (LINE_COLOUR),y
        txa
        sta (LINE),y
        dey
        bpl @push

        .org $e87c
        jmp cursor_down

        .org $e891
        jmp new_line

        .org $e8da
colour_codes:
        .byte $90, $05, $1c, $9f, $9c, $1e, $1f, $9e, $81, $95, $96, $97, $98, $99, $9a, $9b

; Moves the screen and the cursor up a row.
        .org $e8ea
scroll: ldx #3
@save:  lda SOURCE,x            ; LOAD and SAVE keep their addresses here
        pha
        dex
        bpl @save
        ldx #0
@row:   inx
        jsr point_at_row
        ldy #1
@point: lda LINE,y
        sta SOURCE,y
        lda LINE_COLOUR,y
        sta SOURCE_COLOUR,y
        dey
        bpl @point
        dex
        jsr point_at_row
        ldy #COLUMNS-1
@copy:  lda (SOURCE),y
        sta (LINE),y
        lda (SOURCE_COLOUR),y
        sta (LINE_COLOUR),y
        dey
        bpl @copy
        inx
        cpx #ROWS-1
        bne @row
        jsr clear_row
        ldx #0
@restore:
        pla
        sta SOURCE,x
        inx
        cpx #4
        bne @restore
        dec ROW
        dec INPUT_ROW
        ldx ROW
        rts

row_pages:
        .fill 7, 0
        .fill 6, 1
        .fill 7, 2
        .fill 5, 3

; Points LINE and LINE_COLOUR at row X.
        .org $e9f0
point_at_row:
        lda row_offsets,x
        sta LINE
        lda row_pages,x
        ora SCREEN_PAGE
        jmp point_at_page

        .org $e9ff
clear_row:
        jsr point_at_row
        ldy #COLUMNS-1
@next:  jsr blank
        dey
        bpl @next
        rts

point_at_page:
        sta LINE+1
        jmp point_at_colour

; Shows the screen code in A at the cursor, in colour X.
        .org $ea13
        tay
        jsr point_at_colour
        tya
        jmp show_at_cursor
        .org $ea1c
show_at_cursor:
        ldy COLUMN
        .org $ea1e
        sta (LINE),y
        txa
        sta (LINE_COLOUR),y
        rts

        .org $ea24
point_at_colour:
        lda LINE
        sta LINE_COLOUR
        lda LINE+1
        and #3
        ora #>COLOUR_RAM
        sta LINE_COLOUR+1
        rts
