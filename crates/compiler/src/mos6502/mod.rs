//! The 6502 back end.

use crate::program::{Image, Whole};
use crate::{Error, Options};

pub fn link(_: Whole, _: &Options) -> Result<Image, Error> {
    Err(Error::Internal("the 6502 back end is not written yet".into()))
}
