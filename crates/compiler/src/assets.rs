//! Defines the statics that `assets!` declares. Each symbol is `petri_asset|KIND|FRAME|FOLDER|FILE`.

use std::path::Path;

use petri_assets::{Field, Request};
use petri_media::Tune;

use crate::ir::{Assembly, Module, Relocation, Static, Symbol};
use crate::{Error, Target};

pub fn define(module: &mut Module, target: Target) -> Result<(), Error> {
    let mut wanted: Vec<(Request, Symbol)> =
        module.symbols.public().filter_map(|(name, symbol)| Some((request(name)?, symbol))).collect();
    wanted.sort_by_key(|&(_, symbol)| symbol);
    let (requests, symbols): (Vec<_>, Vec<_>) = wanted.into_iter().unzip();
    let convert = if target == Target::St { petri_assets::st::convert } else { petri_assets::c64::convert };
    let converted = convert(&requests).map_err(|petri_assets::Error { path, cause }| Error::Source { path, cause })?;
    for ((request, symbol), fields) in requests.iter().zip(symbols).zip(converted) {
        // The folder must not reach the program's symbols.
        let name = request.path.file_name().unwrap_or_default().to_string_lossy();
        module.symbols.rename(symbol, &name);
        Writer { module, target, name: &name }.write(symbol, fields);
    }
    Ok(())
}

fn request(symbol: &str) -> Option<Request> {
    let [kind, frame, place] = symbol.strip_prefix("petri_asset|")?.splitn(3, '|').collect::<Vec<_>>()[..] else {
        return None;
    };
    let (folder, file) = place.rsplit_once('|')?;
    let side = |text: &str| text.parse().unwrap_or(0);
    let frame = frame.split_once('x').map(|(width, height)| (side(width), side(height)));
    Some(Request { kind: kind.into(), path: Path::new(folder).join(file), frame })
}

struct Writer<'a> {
    module: &'a mut Module,
    target: Target,
    name: &'a str,
}

impl Writer<'_> {
    fn write(&mut self, symbol: Symbol, fields: Vec<Field>) {
        let (mut data, is_st) = (Static { constant: true, ..self.empty() }, self.target == Target::St);
        for field in fields {
            let pointers = match field {
                Field::Bytes(bytes) => {
                    data.bytes.extend(bytes);
                    continue;
                }
                Field::Words(words) => {
                    data.bytes.extend(words.into_iter().flat_map(if is_st {
                        u16::to_be_bytes
                    } else {
                        u16::to_le_bytes
                    }));
                    continue;
                }
                Field::Pointer(fields) => {
                    let part = self.module.symbols.private(self.name);
                    self.write(part, fields);
                    vec![part]
                }
                Field::Room(size) => vec![self.add(Static { size: size as u32, undefined: true, ..self.empty() })],
                Field::Tune(tune) => self.tune(*tune),
            };
            for target in pointers {
                data.relocations.push(Relocation { at: data.bytes.len() as u32, target, offset: 0 });
                data.bytes.extend(std::iter::repeat_n(0, usize::from(self.target.pointer_bits() / 8)));
            }
        }
        data.size = data.bytes.len() as u32;
        self.module.statics.insert(symbol, data);
    }

    fn empty(&self) -> Static {
        Static { align: if self.target == Target::St { 2 } else { 1 }, ..Static::default() }
    }

    fn add(&mut self, data: Static) -> Symbol {
        let symbol = self.module.symbols.private(self.name);
        self.module.statics.insert(symbol, data);
        symbol
    }

    /// A player may use any of the zero page, so the program's part is swapped with a copy of the player's own.
    fn tune(&mut self, Tune { address, bytes, init, play, .. }: Tune) -> Vec<Symbol> {
        let image = self.add(Static { size: bytes.len() as u32, bytes, ..self.empty() });
        self.module.sections.insert(image, format!("{}{address:#x}", crate::ir::AT));
        let [start, step, swap] =
            ["start", "play", "swap"].map(|part| format!("tune_{}_{part}", self.module.assembly.len()));
        let text = format!(
            "{start}: pha \n jsr {swap} \n pla \n tax \n tay \n jsr {init} \n jmp {swap}
             {step}: jsr {swap} \n jsr {play}
             {swap}: ldx #__zero_page_end-2
             @next: lda 1,x \n ldy @own-1,x \n sta @own-1,x \n sty 1,x \n dex \n bne @next \n rts
             @own: .fill {room}",
            play = play.unwrap_or(init),
            room = crate::mos6502::ZERO_PAGE_BYTES,
        );
        self.module.assembly.push(Assembly {
            name: self.name.into(),
            text,
            folder: Default::default(),
            is_runtime: false,
        });
        vec![self.module.symbols.intern(&start), self.module.symbols.intern(&step), image]
    }
}
