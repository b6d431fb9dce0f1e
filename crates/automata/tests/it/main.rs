//! The rules against naive models. The games' tests hold the screens to the same models.

mod killer;
mod life;
mod line;
mod models;
